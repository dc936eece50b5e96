import WhistleSystem

/// One run of ffmpeg over some files. Each gives its sound, as floats in an AU file, and its tags.
struct FFmpegCommand {
    private var inputs: [String] = []
    private var outputs: [String] = []
    private var files: [Int32: File] = [:]
    private var count: Int = 0

    /// With only the protocol list, a playlist renamed `.m4a` could make ffmpeg read other local files.
    /// None of these names another file.
    private static let containers: String = """
        mov,matroska,ogg,mp3,aac,wav,w64,flac,aiff,au,caf,asf,amr,avi,mpegts,mpeg,flv,ac3,eac3,wv,ape,tta,tak,mpc,mpc8,dsf,\
        iff,dts,dtshd,truehd,mlp,shn,oma,rm,ivr,voc,xwma,vqf,loas,mxf,gxf,nut,dv,wtv,nsv,swf,qcp,dss,sox,ircam,nistsphere,\
        adx,hca,brstm,bfstm,ast,mmf,spdif,ilbc,pvf,avr,wve,wavarc,bonk,osq,rka,ac4,libopenmpt
        """

    /// Returns the files that the tags go to. `mostBytes` is for one of several files, whose samples are not read as they come.
    mutating func decode(
        _ file: File, to samples: File, tracks: [Int] = [0], mostBytes: Int? = nil, pastStatedLength: Bool = false
    ) throws -> [File] {
        let tags: [File] = [try File.inMemory(name: "tags"), try File.inMemory(name: "tags")]
        inputs += ["-threads", "1"] + (pastStatedLength ? ["-ignore_length", "1"] : [])
        // With several inputs ffmpeg would give each a thread, and spend a third of its time switching between them.
        if mostBytes != nil { inputs += ["-thread_queue_size", "0"] }
        inputs += ["-protocol_whitelist", "file", "-format_whitelist", FFmpegCommand.containers]
        // A real file, since an M4A on a pipe yields nothing; by descriptor, so that its name has no say.
        inputs += ["-i", "file:/proc/self/fd/\(pass(file))"]
        let sounds: [String] = tracks.map { "\(count):a:\($0)" }
        // ffmpeg 5 drops the end of a mix's first input if that is the longest, so the first is one sample long.
        let inputs: String = sounds.map { "[\($0)]" }.joined()
        let mix: String =
            "[\(sounds[0])]atrim=end_sample=1[stub];[stub]\(inputs)amix=\(sounds.count + 1):dropout_transition=0[mix]"
        outputs += sounds.count == 1 ? ["-map", sounds[0]] : ["-filter_complex", mix, "-map", "[mix]"]
        outputs += ["-map_metadata", "-1", "-map_chapters", "-1", "-c:a", "pcm_f32be"]
        outputs += mostBytes.map { ["-fs", "\($0)"] } ?? []
        outputs += ["-flush_packets", "0", "-f", "au", "pipe:\(pass(samples))"]
        // Ogg keeps its tags on the stream.
        for (place, target) in zip(["\(count)", "\(count):s:a:0"], tags) {
            outputs += ["-map_chapters", "-1", "-map_metadata", place, "-f", "ffmetadata", "pipe:\(pass(target))"]
        }
        count += 1
        return tags
    }

    /// On six cores or more, OpenBLAS's threads never finish starting under a decoder's memory limit.
    static var environment: [String: String] { wholeEnvironment().merging(["OPENBLAS_NUM_THREADS": "1"]) { $1 } }

    func start(_ program: LocalPath, log: File) throws -> ChildProcess {
        try ChildProcess(
            program,
            ["-nostdin", "-hide_banner", "-nostats", "-v", "repeat+level+info", "-filter_threads", "1"] + inputs
                + outputs,
            files: files.merging([2: log]) { $1 }, detached: true, environment: FFmpegCommand.environment)
    }

    private mutating func pass(_ file: File) -> Int32 {
        let number = Int32(3 + files.count)
        files[number] = file
        return number
    }
}
