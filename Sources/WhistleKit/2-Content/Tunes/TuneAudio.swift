extension DownloadCache {
    /// Notes played on a synthetic tone, as a WAV, so that a person can check a guess by ear.
    package func audio(playing notes: [Note]) async throws -> DownloadedAudio {
        try await offload { _ in
            let melody = try Melody(validating: notes)
            let entry: Entry = try entry(
                for: CacheKey(subject: Digest.of(melody.bytes), fileExtension: "wav"), needsPath: true
            ) {
                try writeWAV(melody.synthesised, sampleRate: Melody.synthesisRate, into: $0)
            }
            return DownloadedAudio(entry)
        }
    }
}
