/// A few seconds of a tune or a solved whistle, to check a guess by ear.
extension Library {
    private static let excerptSeconds: Double = 15

    /// An MP3 of a suggestion's source, from the place that matched.
    package func excerpt(for id: Suggestion.ID, _ cancellation: Cancellation) throws -> DownloadedAudio {
        let source: Suggestion.Source = try run(GetSuggestionSource(id))
        if source.kind == .tune {
            return try preview(of: Tune.ID(checked: .text(source.id)), from: source.offsetSeconds, cancellation)
        }
        let whistle = try Whistle.ID(checked: .text(source.id))
        let asset: AssetID = try asset(of: whistle)
        let start: Double = source.offsetSeconds
        let rendition: File = try fetch(.rendition(of: whistle), cancellation).file
        // Under the recording's own name, so that it goes with it.
        let key = try CacheKey(subject: asset.rawValue, fileExtension: "from\(Int(start * 1000))")
        return DownloadedAudio(
            try cached(key, of: asset) { target in
                try AudioDecoder(rendition, part: start..<start + Library.excerptSeconds, cancellation: cancellation)
                    .convert(to: .mp3, into: target)
            })
    }
}
