/// What a library agrees to store.
public struct Limits: Codable, Hashable, Sendable {
    public var minimumSeconds: Double = 0.5
    public var maximumSeconds: Double = 4 * 3600
    public var maximumBytes: Int = 4_000_000_000
    /// A recording that never rises above this many decibels, relative to full scale, is silent.
    public var silenceDecibels: Int = -66
    public var maximumChannels: Int = 8
    public var minimumSampleRate: Int = 4000
    public var maximumSampleRate: Int = 384_000
    /// Characters in a title, an artist or a name.
    public var titleLength: Int = 300
    /// Characters in a comment, a note, a link or a field's value.
    public var textLength: Int = 10_000
    public var fieldCount: Int = 100
    /// Items on a page, and requests in a batch.
    public var pageSize: Int = 500
    /// Whether they are a server's, which only its host can change.
    package var isServed: Bool = false

    /// Starts from the limits that the command line has by default.
    public init() {}

    private static let replyBytes: Int = 16_000_000

    /// The names under which people change the limits.
    package enum Setting: String, Sendable {
        case minimumSeconds = "limits.min-length"
        case maximumSeconds = "limits.max-length"
        case maximumBytes = "limits.file-size"
        case silenceDecibels = "limits.silence"
        case maximumChannels = "limits.channels"
        case minimumSampleRate = "limits.min-rate"
        case maximumSampleRate = "limits.max-rate"
        case titleLength = "limits.title"
        case textLength = "limits.text"
        case fieldCount = "limits.fields"
        case pageSize = "limits.page"

        /// A server has its own length and size, and shares the rest.
        package var servedName: String {
            [.maximumSeconds: "server.max-length", .maximumBytes: "server.file-size"][self] ?? rawValue
        }
    }

    /// A refusal that names the setting after its own remedy.
    func refusal(_ setting: Setting, _ code: Problem.Code, _ message: String, remedy: Advice) -> Problem {
        let change: String =
            isServed
            ? "ask the host to change the setting \(setting.servedName)" : "change the setting \(setting.rawValue)"
        return Problem(code, message, advice: "\(remedy), or \(change).")
    }

    /// A title or a name, trimmed; nil when nothing is left.
    func title(_ text: String?, called name: String) throws -> String? {
        try checked(text, called: name, most: titleLength, .titleLength)
    }

    /// Longer text, trimmed; nil when nothing is left.
    func text(_ text: String?, called name: String) throws -> String? {
        try checked(text, called: name, most: textLength, .textLength)
    }

    func requiredTitle(_ text: String, called name: String) throws -> String {
        guard let title: String = try title(text, called: name) else {
            throw Problem(.invalidInput, "The \(name) is empty.", hint: "Give it at least one character.")
        }
        return title
    }

    func pageSize(asked: Int?, usually usual: Int) throws -> Int {
        let size: Int = asked ?? min(usual, pageSize)
        guard size > 0 else {
            throw Problem(.invalidInput, "A page cannot hold \(size) items.", hint: "Ask for 1 or more.")
        }
        try checkPage(size, of: "A page")
        return size
    }

    /// For a request that acts on many records, and answers with them all.
    func checkReply(bytes: Int) throws {
        guard isServed, bytes > Limits.replyBytes else { return }
        throw Problem(
            .limitExceeded, "The reply would be larger than \(ByteCount.text(Limits.replyBytes)).",
            hint: "Nothing was saved. Split the request up.")
    }

    func checkPage(_ count: Int, of name: String) throws {
        guard count <= pageSize else {
            throw refusal(
                .pageSize, .limitExceeded, "\(name) can hold \(pageSize) items, not \(count).", remedy: "Split it up")
        }
    }

    private func checked(_ text: String?, called name: String, most: Int, _ setting: Setting) throws -> String? {
        guard let text: String = text?.trimmed.nonEmpty else { return nil }
        // Scalars, since one character can pile up any number of accents.
        let length: Int = text.unicodeScalars.count
        guard length <= most else {
            throw refusal(
                setting,
                .limitExceeded, "The \(name) has \(length) characters, and the limit is \(most).", remedy: "Shorten it")
        }
        guard !text.utf8.contains(0) else {
            throw Problem(.invalidInput, "The \(name) contains a NUL character.", hint: "Remove it.")
        }
        return text
    }
}
