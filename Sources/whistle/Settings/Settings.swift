import WhistleKit
import WhistleServer

struct Settings: Sendable {
    var library: String?
    var player: String?
    var cacheLimit: Int = DownloadCache.defaultLimit
    var limits: Limits = Limits()
    var listen: ListenAddress = ListenAddress()
    var server: ServerOptions = ServerOptions()
    /// Never in force from here: only a library's own is.
    var policy: ChangeSitePolicy = ChangeSitePolicy()

    /// No shell expands a `~` in a settings file.
    static func path(_ text: String) -> LocalPath {
        text.hasPrefix("~/") ? UserFolders.home / String(text.dropFirst(2)) : LocalPath(text)
    }
}

/// One key of the settings file: what it means, and how its value is read and shown.
struct Setting: Sendable {
    typealias Place<Value> = WritableKeyPath<Settings, Value> & Sendable

    let key: String
    let summary: String
    let defaultText: String

    let expected: String
    /// Returns false when the text is not a valid value.
    let store: @Sendable (String, inout Settings) -> Bool

    var variable: String { "WHISTLE_" + String(key.uppercased().map { $0.isLetter ? $0 : "_" }) }

    static let library: Setting = text(
        "library", \.library, "The library's folder, or a server's address.", default: Library.defaultFolder.description
    )
    static let cacheLimit: Setting = size("cache.limit", \.cacheLimit, "The most that the download cache keeps.")

    static let all: [Setting] =
        [
            library,
            text(
                "player", \.player, "The command that plays a WAV file, if not the first that works of the usual ones.",
                default: ""),
            cacheLimit,
            time(Limits.Setting.minimumSeconds.rawValue, \.limits.minimumSeconds, "The shortest recording to store."),
            time(Limits.Setting.maximumSeconds.rawValue, \.limits.maximumSeconds, "The longest recording to store."),
            size(Limits.Setting.maximumBytes.rawValue, \.limits.maximumBytes, "The largest file to store."),
            number(
                Limits.Setting.silenceDecibels.rawValue, \.limits.silenceDecibels, -200...0,
                "A recording that stays below this many dBFS is silent."),
            number(
                Limits.Setting.maximumChannels.rawValue, \.limits.maximumChannels, 1...1024,
                "The most channels in a recording."),
            number(
                Limits.Setting.minimumSampleRate.rawValue, \.limits.minimumSampleRate, 1...10_000_000,
                "The lowest sample rate, in Hz."),
            number(
                Limits.Setting.maximumSampleRate.rawValue, \.limits.maximumSampleRate, 1...10_000_000,
                "The highest sample rate, in Hz."),
            number(
                Limits.Setting.titleLength.rawValue, \.limits.titleLength, 1...1_000_000,
                "The most characters in a title, an artist or a name."),
            number(
                Limits.Setting.textLength.rawValue, \.limits.textLength, 1...10_000_000,
                "The most characters in a comment, note, link or field."),
            number(
                Limits.Setting.fieldCount.rawValue, \.limits.fieldCount, 0...100_000, "The most fields on a whistle."),
            number(
                Limits.Setting.pageSize.rawValue, \.limits.pageSize, 1...1_000_000,
                "The most items on a page, and requests in a batch."),
        ] + policy + serving

    static func named(_ key: String) throws -> Setting {
        guard let setting: Setting = all.first(where: { $0.key == key.lowercased() }) else {
            throw Problem(
                .usage, "There is no setting '\(key)'.",
                advice: Spelling.hint(
                    for: key, among: all.map(\.key), otherwise: "\(command: "whistle config") lists them."))
        }
        return setting
    }

    func apply(_ text: String, to settings: inout Settings) throws {
        guard text.lines.count == 1, store(text, &settings) else {
            throw Problem(.usage, "\(key) cannot be '\(text)'.", hint: "It needs \(expected).")
        }
    }

    private static func text(_ key: String, _ place: any Place<String?>, _ summary: String, default text: String)
        -> Setting
    {
        make(key, place, summary, expected: "one line of text", show: { _ in text }, read: { .some($0.nonEmpty) })
    }

    static func size(_ key: String, _ place: any Place<Int>, _ summary: String) -> Setting {
        make(
            key, place, summary, expected: "a size, such as 200MB or 1.5GB", show: ByteCount.text, read: ByteCount.parse
        )
    }

    static func time(
        _ key: String, _ place: any Place<Double>, _ summary: String, within range: ClosedRange<Double>? = nil
    ) -> Setting {
        let span: String =
            range.map { " from \(TimeSpan.text($0.lowerBound)) to \(TimeSpan.text($0.upperBound))" } ?? ""
        return make(
            key, place, summary, expected: "a time\(span), such as 30s, 10min or 4h", show: TimeSpan.text,
            read: { TimeSpan.parse($0).flatMap { range?.contains($0) ?? true ? $0 : nil } })
    }

    static func number(
        _ key: String, _ place: any Place<Int>, _ range: ClosedRange<Int>, _ summary: String
    ) -> Setting {
        make(
            key, place, summary, expected: "a whole number from \(range.lowerBound) to \(range.upperBound)",
            show: { String($0) }, read: { Int($0).flatMap { range.contains($0) ? $0 : nil } })
    }

    static func make<Value: Sendable>(
        _ key: String, _ place: any Place<Value>, _ summary: String, expected: String, show: (Value) -> String,
        read: @escaping @Sendable (String) -> Value?
    ) -> Setting {
        Setting(key: key, summary: summary, defaultText: show(Settings()[keyPath: place]), expected: expected) {
            text, settings in
            guard let value: Value = read(text) else { return false }
            settings[keyPath: place] = value
            return true
        }
    }
}
