/// A few seconds of a tune, to check a candidate by ear.
extension Library {
    private static let secondsOfRecord: Double = 20
    private static let secondsOfNotes: Double = 15

    /// An MP3 of the tune's record, if the caller may hear it and this machine has it, and otherwise of its notes.
    package func preview(of id: Tune.ID, from start: Double, _ cancellation: Cancellation) throws -> DownloadedAudio {
        let found: GetTune.Response = try run(GetTune(id))
        try found.tune.requireLasts(until: start)
        guard found.tune.preview == .record, let (record, fingerprint, offset) = try record(of: id) else {
            return try preview(ofNotes: found.notes(from: start))
        }
        var conversion = Conversion(format: .mp3)
        let tenths = Int(((offset ?? 0) + max(0, start)) * 10)
        // The next song of an album in one file is no part of this one.
        let end: Double = offset.map { $0 + max(found.tune.seconds, start + 1) } ?? .infinity
        conversion.part = Double(tenths) / 10..<min(end, Double(tenths) / 10 + Library.secondsOfRecord)
        let key = try CacheKey(subject: "record \(fingerprint)", fileExtension: "from\(tenths)")
        return DownloadedAudio(
            try options.cache.entry(for: key, needsPath: false) { target in
                try decoder.convert(
                    record, seconds: (offset ?? 0) + found.tune.seconds, to: conversion, into: target,
                    cancellation: cancellation)
            })
    }

    /// Nil unless the file at the tune's path is the very one that was learnt. A path may have come from a client, and
    /// must not open any other of the host's files to it.
    private func record(of id: Tune.ID) throws -> (file: File, fingerprint: String, offset: Double?)? {
        let stored: SQL = "SELECT record_path, record_fingerprint, record_start_ms FROM tune WHERE id = \(id)"
        guard let row: Row = try database.read({ try $0.rows(stored) }).first,
            let path: LocalPath = try (row["record_path"] as String?).map({ LocalPath($0) }),
            // Its disk may be unplugged, or the path may be another machine's.
            let file: File = try? File.recording(at: path).named("the record of tune \(id)"),
            case let fingerprint:String = try NewTune.Extraction(of: file, named: path).fingerprint,
            try fingerprint == row["record_fingerprint"] as String?
        else { return nil }
        return (file, fingerprint, try (row["record_start_ms"] as Int?).map { Double($0) / 1000 })
    }

    private func preview(ofNotes notes: [Note]) throws -> DownloadedAudio {
        let melody = try Melody(validating: notes.filter { Double($0.start - notes[0].start) < Library.secondsOfNotes })
        return DownloadedAudio(
            try options.cache.entry(
                for: CacheKey(subject: Digest.of(melody.bytes), fileExtension: "mp3"), needsPath: false
            ) { target in
                let wav: File = try File.inMemory(name: "an excerpt")
                try writeWAV(melody.synthesised, sampleRate: Melody.synthesisRate, into: wav)
                try AudioDecoder(wav).convert(to: .mp3, into: target)
            })
    }
}

extension Tune {
    package func requireLasts(until start: Double) throws {
        if start < max(seconds, 1) { return }
        throw Problem(.invalidInput, "The tune ends at \(TimeSpan.clock(seconds)).", hint: "Start earlier.")
    }
}

extension GetTune.Response {
    /// From the first that sounds at or after a time, or the last few if the record goes on after them. Never empty.
    package func notes(from start: Double) throws -> [Note] {
        guard !notes.isEmpty else {
            throw Problem(
                .notFound, "Tune \(tune.id) has no melody to play, and its record cannot be played here.",
                hint: "Search for its title instead.")
        }
        let rest: [Note] = notes.filter { Double($0.start + $0.length) > start }
        return rest.isEmpty ? notes.suffix(16) : rest
    }
}
