import WhistleHTTP
import WhistleKit
import WhistleServer

extension FuzzTarget {
    static let ranges = FuzzTarget(
        name: "ranges", seeds: { bytes(of: "bytes=0-99", "bytes=-5", "Bytes = 9223372036854775807-", "bytes=1-2,4-5") }
    ) { input in
        for size in [0, 1, 100, Int.max] {
            guard case .part(let part) = ByteRange(header: String(decoding: input, as: UTF8.self), size: size) else {
                continue
            }
            try require(!part.isEmpty && part.lowerBound >= 0 && part.upperBound <= size, "a range is inside its file")
        }
    }

    static let cursors = FuzzTarget(
        name: "cursors",
        seeds: { bytes(of: "newest-down.51.51", "title-up.3.x616972", "date-down.1.-5", "length-down.2.3", "0", "now") }
    ) { input in
        let library = try library.get()
        let cursor = String(decoding: input, as: UTF8.self)
        func follow(_ request: some PagedRequest) throws {
            var request = request
            request.after = cursor
            _ = try unlessRefused { try library.run(request) }
        }
        for order in WhistleOrder.all { try follow(ListWhistles(sort: order)) }
        try follow(ListTunes(limit: 1))
        _ = try unlessRefused { try library.run(ListChanges(after: cursor)) }
    }

    /// A form or a query, through to the values that a request is made of, and for a list, through the library.
    static let forms = FuzzTarget(
        name: "forms",
        seeds: {
            bytes(
                of:
                    """
                    title=Caf%C3%A9+air&visibility=public&recordedAt=2026-03-01T09%3A30%3A00Z&identify=false&\
                    fields=%7B%22a%22%3A%22b%22%7D
                    """,
                "search=l'amour+%E9&limit=5&sort=title&reversed=true&since=2020-01&path=%2Fa&genre=jazz&fields={\"a\":\"\"}"
            )
        }
    ) { input in
        let form = Parameters(urlEncoded: input)
        let again = Parameters(urlEncoded: form.queryText.utf8.dropFirst())
        try require(form.pairs.elementsEqual(again.pairs, by: ==), "a query reads back as the same pairs")
        let (upload, list) = try shapes.get()
        _ = try unlessRefused { try Submission(members: form.members(for: upload), shaped: upload) }
        _ = try unlessRefused { try library.get().run(ListWhistles(members: form.members(for: list), shaped: list)) }
    }

    /// Learnt as a record, and then searched for as a clip, whose match must be within the record.
    static let peaks = FuzzTarget(
        name: "peaks",
        seeds: {
            let pitches: [UInt8] = (0..<400).map { (index: Int) in UInt8(truncatingIfNeeded: index * 37) }
            let dense: [UInt8] = pitches.flatMap { (pitch: UInt8) in [pitch, 0x24 + pitch % 28] }
            return [dense, [0xFF, 0x03, 0xFF, 0xFF]]
        }
    ) { input in
        guard let peaks = try unlessRefused({ try Peaks(validating: input) }) else { return }
        try require(try JSON.decode(from: JSON.text(peaks)) == peaks, "peaks read back from JSON")
        let library = try library.get()
        var record = NewTune(title: "Fuzzed", source: "", notes: [])
        record.peaks = peaks
        _ = try library.run(AddTunes([record], to: "fuzzed"))
        var search = Identify(notes: [], book: "fuzzed")
        search.peaks = peaks
        for match in try library.run(search).matches {
            try require((0...peaks.seconds).contains(match.offsetSeconds), "a match is within its record")
            try require((0...1).contains(match.certainty), "a certainty is a chance")
        }
        _ = try library.run(RemoveTunebook("fuzzed"))
    }

    private static let shapes = Result { try (Shape(of: Submission.self), Shape(of: ListWhistles.self)) }
    private static let library = Result { try Library.empty(at: "/nowhere", as: "ada", options: Library.Options()) }
}
