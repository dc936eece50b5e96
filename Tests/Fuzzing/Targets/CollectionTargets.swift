import WhistleKit

extension FuzzTarget {
    static let cue = FuzzTarget(
        name: "cue",
        seeds: {
            bytes(
                of:
                    """
                    REM COMPOSER Ada\r\nPERFORMER \"The Larks\"\r\nTITLE \"Tides (Live)\"\r\nFILE \"C:\\a.wav\" WAVE\r\n\
                     TRACK 01 AUDIO\r\n  TITLE \"Ebb\"\r\n  INDEX 01 00:00:00\r\n TRACK 02 AUDIO\r\n\
                      PERFORMER Bo feat. Cy [HD]\r\n  INDEX 00 03:10:74\r\n  INDEX 01 03:12:00\r\n
                    """,
                "file a b.flac wave\ntrack 1 MODE1/2352\nindex 1 0:0:0\ntrack 2 audio\nindex 0 1:2:3\nfile c.flac\nindex 1 0:0:0\n"
            )
        }
    ) { input in
        guard let sheet = try? CueSheet(DecodedText(input).text) else { return }
        try require(sheet.tracks.allSatisfy { $0.start ?? -1 >= 0 }, "every track has a start")
        try require(
            zip(sheet.tracks, sheet.tracks.dropFirst()).allSatisfy {
                $0.file != $1.file || $0.start ?? 0 < $1.start ?? 0
            },
            "a file's tracks are in order")
    }

    static let playlist = FuzzTarget(
        name: "playlist",
        seeds: {
            bytes(
                of:
                    "#EXTM3U\r\n#EXTINF:1,Ebb\r\n..\\a\\b.mp3\r\n\"c.mp3\"\r\nfile://localhost/d%20e.ogg\r\nhttp://example.org/\r\n",
                "[playlist]\nFile1=./a.mp3\nTitle1=Ebb\n",
                "<playlist><trackList><track><location>a%2Fb.mp3</location></track></trackList></playlist>")
        }
    ) { input in
        for name: LocalPath in ["/music/a.m3u", "/music/a.pls", "/music/a.xspf"] {
            let paths = (try? Playlist(input, named: name, encoding: nil))?.entries.compactMap {
                Playlist.path(of: $0, beside: name)
            }
            try require((paths ?? []).allSatisfy { $0.isAbsolute && !$0.bytes.contains(0) }, "an entry is a whole path")
        }
    }
}
