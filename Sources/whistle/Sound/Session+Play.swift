import WhistleClient

extension Input {
    /// The time that `--from` gives.
    func start() throws -> Double? { try value(.partStart, expected: "a time, such as 0:42", TimeSpan.parse) }
}

extension Session {
    /// Plays a match, or a suggestion's source. Returns the file that the sound came from, if it is on this machine.
    @discardableResult
    func play(_ kind: Match.Kind, _ id: String, from start: Double, in library: any WhistleService) async throws
        -> LocalPath?
    {
        if kind == .tune {
            return try await play(
                library.perform(GetTune(library.perform(ResolveTuneID(id)))), from: start, in: library)
        }
        let file: LocalPath = try await library.playableFile(of: library.whistleID(id))
        try await play(file, from: start)
        return file
    }

    /// Plays the record if this machine has it or the server will play it, and otherwise the notes.
    func play(_ found: GetTune.Response, from start: Double, in library: any WhistleService) async throws -> LocalPath?
    {
        let record: LocalPath? = found.tune.recordPath.map { LocalPath($0) }
        if let remote: RemoteLibrary = library as? RemoteLibrary, found.tune.preview == .record,
            try record?.exists() != true
        {
            let preview: File = try await remote.preview(of: found.tune.id, from: start)
            try await Player(settings()).play(
                inMemory: preview.excerpt(from: 0), otherwise: "The web page can play it.", explainingOn: console)
            return nil
        }
        if let record {
            do {
                try await play(record, from: start)
                return record
            } catch let problem as Problem where !found.notes.isEmpty {
                console.warn("\(problem.message) Its notes are played instead.")
            }
        }
        let tone: LocalPath = try await cache().audio(playing: found.notes(from: start)).playablePath()
        try await Player(settings()).play(tone, explainingOn: console)
        return tone
    }

    /// Returns whether it played.
    @discardableResult
    func play(_ file: LocalPath, from start: Double) async throws -> Bool {
        try await Player(settings()).play(
            inMemory: File.recording(at: file).excerpt(from: start), otherwise: "The audio is at \(file)",
            explainingOn: console)
    }
}
