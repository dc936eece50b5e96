import WhistleKit

extension FuzzTarget {
    static let abc = FuzzTarget(
        name: "abc",
        seeds: {
            bytes(
                of:
                    """
                    M:6/8\nX:1\nT:Caf\\'e &eacute;\nC:Trad.\nQ:\"Gay\" 3/8=100\nP:A2(AB)2\nK:D mix ^g\nP:A\n\
                    |:A>B c/2d/ (3efg|1 z2 [CEG]2-:|2 Z2 ^f'|]\nP:B\n\
                    \"Am\"!trill!{g}a,3/2 & C4|[K:Bb][L:1/4](5:4:5 _BAGFE::\n
                    """,
                "T:Air % remark\nV:1\nV:2 clef=bass\nM:(2+3)/8\nL:1/16\nK:HP\nV:1\nABc|[1-3,5 d4:|\n\nX:2\nK:none\nQ:120\nCDE",
                "T:Air\nT:Other\nK:C\nC|S|:D!dacoda!|1E:|2F!fine!||G\"D.S. al Coda\"||OA!D.C.!|]"
            )
        }, run: checkTunes)

    static let midi = FuzzTarget(
        name: "midi",
        seeds: {
            let track: [UInt8] = [
                0, 0xFF, 3, 4, 76, 101, 97, 100, 0, 0xFF, 0x51, 3, 7, 0xA1, 0x20, 0, 0xC0, 5, 0, 0xF0, 1, 0xF7, 0, 0x90,
                60, 90, 50, 60, 0, 0, 62, 90, 0, 40, 90,
                0x81, 0, 0x80, 62, 0, 0, 0x90, 64, 90, 50, 64, 0, 0, 65, 90, 50, 0xFF, 0x2F, 0,
            ]
            let chunk = Array("MTrk".utf8) + [0, 0, 0, UInt8(track.count)] + track
            return [[0, 100], [0xE7, 40]].map { Array("MThd".utf8) + [0, 0, 0, 6, 0, 1, 0, 2] + $0 + chunk + chunk }
        }, run: checkTunes)

    /// One tune that the library refused would lose every other in its batch.
    @Sendable static func checkTunes(_ input: [UInt8]) throws {
        let file = TuneFile(bytes: input, path: "tunes")
        try require(!file.tunes.isEmpty || !file.problems.isEmpty, "a file gives tunes or says why not")
        for tune in file.tunes {
            let melody = try Melody(checking: Melody(validating: tune.notes).notes)
            try require(Melody(bytes: melody.bytes).notes.count == tune.notes.count, "a tune can be stored")
        }
    }

    static let csv = FuzzTarget(
        name: "csv",
        seeds: {
            bytes(
                of:
                    """
                    \u{FEFF}Memos\r\nFile,Title,Date,fields.mood\r\na.wav,\"Hey, \"\"you\"\"\",01/02/2024,'=1\r\n\"b\n\
                    c\",=\"007\",3 March 2021 4:05 pm,\n
                    """,
                "Recording;Genre;Path;date\nx;Jazz;day 1;2024-02-29T10:00:00+01:00\n",
                "file\tanswer\tdate\ny.mp3\tAir\t45000.5")
        }
    ) { input in
        let sheet = NotesSheet("sheet", columns: input.count.isMultiple(of: 5) ? ["Recording": "file"] : [:])
        for cell in try unlessRefused({ try sheet.cells(in: input) }) ?? [] { _ = TypedDate.readings(of: cell) }
        let row = input.split(separator: 9).map { String(decoding: $0.filter { $0 != 13 }, as: UTF8.self) } + ["end"]
        let back = DelimitedText(Array(DelimitedText.csv([row]).unicodeScalars.dropFirst()), separator: ",")
        try require(
            back.rows.count == 1 && back.rows[0].count == row.count,
            "what is written as CSV reads back as the same cells")
    }

    static let sealed = FuzzTarget(name: "sealed", seeds: { try secrets.map(key.get().seal(details:)) }) { input in
        let key = try key.get()
        if let plain = try unlessRefused({ try key.open(details: input, name: "it") }) {
            try require(secrets.contains(plain), "only what was sealed opens")
        }
        var sealed = try key.seal(details: input)
        try require(key.open(details: sealed, name: "it") == input, "what is sealed opens as it was")
        let place = input.littleEndian(at: 0, count: 3) % sealed.count
        if input.count.isMultiple(of: 2) { sealed[place] ^= 1 } else { sealed.removeLast(place + 1) }
        try require(unlessRefused { try key.open(details: sealed, name: "it") } == nil, "any change is noticed")
    }

    private static let key = Result { try SealKey(passphrase: "for fuzzing", salt: Array(0..<16)) }
    /// The last fills one chunk exactly.
    private static let secrets: [[UInt8]] = [[], Array("a title".utf8), Array(repeating: 7, count: 65536)]
}
