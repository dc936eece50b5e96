import Glibc

/// The one error that Whistle throws: what went wrong, and what to do about it.
public struct Problem: Error, Sendable, CustomStringConvertible {
    public let code: Code
    /// The cause, as a sentence.
    public let message: String
    /// The remedy, as a sentence.
    public let hint: String
    /// The command that the hint suggests, if any. Such a hint is of no use to someone who has only the web page.
    package private(set) var command: String?
    /// Records that travel with the error, such as the three sides of a conflict.
    package var attachment: (any Encodable & Sendable)?
    /// How many seconds to wait before trying again, if that is known.
    public package(set) var retryAfter: Int?
    /// Whether it is about one of this machine's files, which a server keeps to itself.
    package var isAboutLocalFile: Bool = false

    package init(_ code: Code, _ message: String, hint: String, isAboutLocalFile: Bool = false) {
        self.isAboutLocalFile = isAboutLocalFile
        self.code = code
        self.message = message
        self.hint = hint
    }

    package init(_ code: Code, _ message: String, advice: Advice) {
        self.init(code, message, hint: advice.text)
        command = advice.command
    }

    package var advice: Advice { Advice(text: hint, command: command) }

    public var description: String { "\(message) \(hint)" }
}

extension Problem {
    /// The kind of a problem, for programs to test. Later versions may add codes.
    public struct Code: OpenSet {
        public let rawValue: String

        public init(rawValue: String) { self.rawValue = rawValue }

        public static let usage: Code = Code(rawValue: "usage")
        public static let invalidInput: Code = Code(rawValue: "invalid_input")
        public static let limitExceeded: Code = Code(rawValue: "limit_exceeded")
        public static let notFound: Code = Code(rawValue: "not_found")
        public static let ambiguous: Code = Code(rawValue: "ambiguous")
        public static let forbidden: Code = Code(rawValue: "forbidden")
        public static let unauthenticated: Code = Code(rawValue: "unauthenticated")
        public static let rateLimited: Code = Code(rawValue: "rate_limited")
        public static let quotaExceeded: Code = Code(rawValue: "quota_exceeded")
        public static let alreadyDone: Code = Code(rawValue: "already_done")
        public static let keyReused: Code = Code(rawValue: "key_reused")
        public static let unreachable: Code = Code(rawValue: "unreachable")
        public static let sealed: Code = Code(rawValue: "sealed")
        public static let wrongPassphrase: Code = Code(rawValue: "wrong_passphrase")
        public static let conflict: Code = Code(rawValue: "conflict")
        public static let alreadyRejected: Code = Code(rawValue: "already_rejected")
        public static let alreadyExists: Code = Code(rawValue: "already_exists")
        public static let emptyFile: Code = Code(rawValue: "empty_file")
        public static let unreadableAudio: Code = Code(rawValue: "unreadable_audio")
        public static let noSoundTrack: Code = Code(rawValue: "no_sound_track")
        public static let silent: Code = Code(rawValue: "silent")
        public static let tooShort: Code = Code(rawValue: "too_short")
        public static let tooLong: Code = Code(rawValue: "too_long")
        public static let missingProgram: Code = Code(rawValue: "missing_program")
        public static let noLibrary: Code = Code(rawValue: "no_library")
        public static let newerLibrary: Code = Code(rawValue: "newer_library")
        public static let damaged: Code = Code(rawValue: "damaged")
        public static let diskFull: Code = Code(rawValue: "disk_full")
        public static let busy: Code = Code(rawValue: "busy")
        public static let cancelled: Code = Code(rawValue: "cancelled")
        public static let system: Code = Code(rawValue: "system")
    }

    /// Passes a `Problem` through, and gives any other error the same shape.
    package init(_ error: any Error) {
        self = error as? Problem ?? Problem(.system, "Unexpected failure: \(error).", hint: "Please report this.")
    }

    /// A failed system call. `action` completes "Cannot …".
    package static func system(_ action: String, _ number: Int32) -> Problem {
        let message: String = "Cannot \(action): \(String(cString: strerror(number)).lowercased())."
        switch number {
        case ENOENT, ENOTDIR, ELOOP, ENAMETOOLONG:
            return Problem(.notFound, message, hint: "Check the path.", isAboutLocalFile: true)
        case ENOSPC, EDQUOT, EFBIG:
            return Problem(.diskFull, message, hint: "Free some space on that disk, then try again.")
        case EACCES, EPERM, EROFS:
            return Problem(.system, message, hint: "Check its permissions and those of its folder.")
        default:
            return Problem(.system, message, hint: "Check the file and its disk, then try again.")
        }
    }
}

extension Problem: Codable {
    private enum CodingKeys: CodingKey { case code, message, hint, command }

    public init(from decoder: any Decoder) throws {
        let container: KeyedDecodingContainer<CodingKeys> = try decoder.container(keyedBy: CodingKeys.self)
        try self.init(
            container.decode(Code.self, forKey: .code), container.decode(String.self, forKey: .message),
            hint: container.decode(String.self, forKey: .hint))
        command = try container.decodeIfPresent(String.self, forKey: .command)
    }

    public func encode(to encoder: any Encoder) throws {
        var container: KeyedEncodingContainer<CodingKeys> = encoder.container(keyedBy: CodingKeys.self)
        try container.encode(code, forKey: .code)
        try container.encode(message, forKey: .message)
        try container.encode(hint, forKey: .hint)
        try container.encodeIfPresent(command, forKey: .command)
        try attachment?.encode(to: encoder)
    }
}
