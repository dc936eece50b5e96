// libsndfile's codes for MP3, which its header lacks before version 1.1. Such a version refuses them when it is run.
let sndfileMPEG: Int = 0x23_0000
let sndfileLayerIII: Int = 0x82
