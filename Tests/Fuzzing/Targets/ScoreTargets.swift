import WhistleKit

extension FuzzTarget {
    static let musicXML = FuzzTarget(
        name: "musicxml",
        seeds: {
            let note: String = "<note><pitch><step>C</step><octave>4</octave></pitch><duration>2</duration></note>"
            let first: String = """
                <attributes><divisions>2</divisions><transpose><chromatic>-2</chromatic></transpose></attributes>
                <barline location="left"><repeat direction="forward"/></barline><sound tempo="90" segno="a"/>\(note)
                <note><chord/><pitch><step>E</step><alter>-1</alter><octave>4</octave></pitch><duration>2</duration>
                <tie type="start"/><voice>2</voice><lyric number="2"><syllabic>begin</syllabic><text>la</text>
                <elision/><text>a</text><end-line/></lyric></note><backup><duration>1</duration></backup>\(note)
                <direction><direction-type><coda/></direction-type></direction>
                """
            let second: String = """
                <barline><ending number="1, 2" type="start"/></barline><forward><duration>1</duration></forward>\(note)
                <direction><direction-type><words>D.S. al Coda</words></direction-type></direction>
                <barline><bar-style>light-heavy</bar-style><ending number="1" type="stop"/><repeat direction="backward" \
                times="3"/></barline>
                """
            let partwise: String = """
                <?xml version="1.0" encoding="ISO-8859-2"?><score-partwise><work><work-title>Air</work-title></work>
                <credit page="1"><credit-words font-size="20" justify="center">II. Reel</credit-words></credit>
                <part id="a"><measure>\(first)</measure><measure>\(second)</measure></part></score-partwise>
                """
            let timewise: String = """
                <score-timewise><measure><part id="a">\(note)\(note)\(note)</part></measure></score-timewise>
                """
            return bytes(of: partwise, timewise) + [storedZip(of: Array(timewise.utf8))]
        }, run: checkTunes)

    static let ultraStar = FuzzTarget(
        name: "ultrastar",
        seeds: {
            bytes(
                of:
                    "#ENCODING:CP932\n#TITLE:Air\n#MP3:a.mp3\n#BPM:266,6\n#GAP:820\n: 0 4 4 La\n* 6 2 -5 la\n- 9\nB 9 90\n: 12 0 7\nE",
                "#VERSION:1.0.0\r#bpm:90\r#gap:-5\r#relative:yes\rP1\r: 1 4 0 a\r- 5 8\rF 0 1 0\r: 2 1 2\rP2\r: 6 2 9")
        }, run: checkTunes)

    static let tunebook = FuzzTarget(
        name: "tunebook",
        seeds: {
            bytes(
                of: """
                    {"format":"whistle tunebook","version":1}
                    {"title":"Air","otherTitles":["B"],"source":"a.mp3","extraction":{"fingerprint":"f","version":1},\
                    "notes":"ADwAAAAA9AEAAAA+9AEAAPQBAAAAQOgDAAD0AQAA"}
                    """)
        }, run: checkTunes)

    static let lyrics = FuzzTarget(
        name: "lyrics",
        seeds: {
            let long = String(repeating: "over the hills, ", count: 10)
            let stored: [UInt8] = Lyrics(tidying: [LyricLine(text: "Far away", start: 1.5)])?.bytes ?? [0]
            return [stored]
                + bytes(
                    of: "[ar:A]\r\n[offset:-250]\r\n[00:12.50][1:02:5]<00:12.50> Café <00:13.00>noir\n[Chorus]",
                    "\u{FEFF}床前明月光\rカラス なぜなくの\n\t아리랑\u{1B}\n\(long)")
        }, run: checkLyrics)

    @Sendable private static func checkLyrics(_ input: [UInt8]) throws {
        let text = DecodedText(input, chosen: .windows1252).text
        let sent: Lyrics?? = try unlessRefused { try Lyrics(validating: [LyricLine(text: text)]) }
        for lyrics in [Lyrics(text: text), Lyrics.read(input).lyrics, Lyrics(bytes: input), sent ?? nil].compactMap({
            $0
        }) {
            try require(try Lyrics(validating: lyrics.lines) == lyrics, "words that were kept are not refused")
            try require(Lyrics(bytes: lyrics.bytes) == lyrics, "words can be stored")
            let isSafe: Bool = lyrics.lines.allSatisfy { !$0.text.unicodeScalars.contains(where: \.steersTerminal) }
            try require(isSafe, "words are safe to show")
            guard let query = WordQuery(text), let fit: WordQuery.Fit = query.fit(in: lyrics) else { continue }
            try require(lyrics.lines.contains(fit.line), "a match is one of the lines")
            try require(query.logOdds(of: fit.score, rivals: [fit.score]).isFinite, "a match has odds")
        }
    }

    /// A zip of one file, uncompressed.
    private static func storedZip(of content: [UInt8]) -> [UInt8] {
        func words(_ values: Int...) -> [UInt8] {
            values.flatMap { value in (0..<4).map { UInt8(truncatingIfNeeded: value >> (8 * $0)) } }
        }
        var checksum: UInt32 = .max
        for byte in content {
            checksum ^= UInt32(byte)
            for _ in 0..<8 { checksum = (checksum >> 1) ^ (checksum & 1 == 0 ? 0 : 0xEDB8_8320) }
        }
        let name: [UInt8] = Array("a.xml".utf8)
        let facts: [UInt8] = [10, 0] + words(0, 0, Int(~checksum), content.count, content.count, name.count)
        let entry: [UInt8] = Array([words(0x0403_4B50), facts, name, content].joined())
        let directory: [UInt8] = Array([words(0x0201_4B50), [10, 0], facts, [0, 0], words(0, 0, 0), name].joined())
        return Array(
            [entry, directory, words(0x0605_4B50, 0, 0x1_0001, directory.count, entry.count), [0, 0]].joined())
    }
}
