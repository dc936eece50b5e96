/// A few seconds of a tune or a solved whistle, to check a guess by ear.
extension Library {
    private static let excerptSeconds: Double = 15

    /// An MP3 of what an automatic suggestion came from, from the place that matched.
    package func excerpt(for id: Suggestion.ID, _ cancellation: Cancellation) throws -> DownloadedAudio {
        let source: Suggestion.Source? = try run(GetSuggestion(id)).source
        if let source, source.kind == .tune, let tune: Tune.ID = Tune.ID(rawValue: source.id) {
            return try excerpt(of: tune, from: source.offsetSeconds)
        }
        guard let source, let whistle: Whistle.ID = Whistle.ID(rawValue: source.id) else {
            throw Problem(
                .notFound, "Suggestion \(id) has nothing to play.",
                hint: "Only the matcher's have a sound, while their tune or answer lasts. Try its link or a search.")
        }
        let asset: AssetID = try asset(of: whistle)
        let start: Double = source.offsetSeconds
        let rendition: File = try fetch(.rendition(of: whistle), cancellation).file
        // Under the recording's own name, so that it goes with it.
        let key = try CacheKey(subject: asset.rawValue, fileExtension: "from\(Int(start * 1000))")
        return DownloadedAudio(
            try cached(key, of: asset) { target in
                try AudioDecoder(rendition, part: start..<start + Library.excerptSeconds) { _, _ in
                    try cancellation.check()
                }
                .convert(to: .mp3, into: target)
            })
    }

    /// An MP3 of a tune's notes on a synthetic tone.
    package func excerpt(of tune: Tune.ID, from start: Double) throws -> DownloadedAudio {
        let rest: [Note] = try run(GetTune(tune)).notes(from: start)
        let melody = try Melody(
            validating: rest.filter { Double($0.start - rest[0].start) < Library.excerptSeconds })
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

extension GetTune.Response {
    /// From the first that sounds at or after a time. Never empty.
    package func notes(from start: Double) throws -> [Note] {
        let rest: [Note] = notes.filter { Double($0.start + $0.length) > start }
        guard !rest.isEmpty else {
            throw Problem(.invalidInput, "The tune ends at \(TimeSpan.clock(tune.seconds)).", hint: "Start earlier.")
        }
        return rest
    }
}
