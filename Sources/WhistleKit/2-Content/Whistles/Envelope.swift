import FoundationEssentials

/// A sealed whistle's details as a library holds them: sealed JSON, in base 64.
struct Envelope {
    struct Contents: Equatable, Sendable {
        /// Its keys are a stored format. Whatever is added must be optional.
        struct Recording: Codable, Equatable, Sendable {
            let origin: Origin
            /// Its hash ties these details to their recording.
            let audio: Audio
            let waveform: Waveform
        }

        /// Its genre and its placement mean nothing, since the library keeps those.
        var details: WhistleDetails = WhistleDetails(visibility: .private)
        let recording: Recording
    }

    let header: SealHeader
    private let bytes: [UInt8]
    private let name: String

    private static let mostBytes: Int = 8_000_000

    /// `name` is what messages call the whistle.
    init(_ text: String, name: String) throws {
        guard text.utf8.count <= Envelope.mostBytes, let data: Data = Data(base64Encoded: text) else {
            throw Problem.altered(name)
        }
        bytes = Array(data)
        self.name = name
        header = try SealHeader(reading: bytes, as: .details, name: name)
    }

    static func text(sealing contents: Contents, with key: SealKey) throws -> String {
        let plain: [UInt8] = try JSON.bytes(contents)
        // Padded, so that its size says little of a title's length.
        return Data(try key.seal(details: plain + repeatElement(0x20, count: 1023 - (plain.count + 1023) % 1024)))
            .base64EncodedString()
    }

    func open(with key: SealKey) throws -> Contents {
        let text = String(decoding: try key.open(details: bytes, name: name), as: UTF8.self)
        guard let contents: Contents = try? JSON.decode(from: text) else { throw Problem.altered(name) }
        return contents
    }
}

/// The details and the recording share one JSON object.
extension Envelope.Contents: Codable {
    init(from decoder: any Decoder) throws {
        try self.init(recording: Recording(from: decoder))
        details = try details.applyingText(of: WhistleChanges(from: decoder), limits: .anyText)
    }

    func encode(to encoder: any Encoder) throws {
        try details.asChanges.encode(to: encoder)
        try recording.encode(to: encoder)
    }
}

extension Envelope.Contents {
    /// With the changes that belong under the seal.
    func applying(_ changes: WhistleChanges, limits: Limits) throws -> Envelope.Contents {
        try Envelope.Contents(details: details.applyingText(of: changes, limits: limits), recording: recording)
    }
}

extension Limits {
    /// For text that was checked when it was written, under limits that may have been higher.
    fileprivate static var anyText: Limits {
        var limits = Limits()
        (limits.titleLength, limits.textLength, limits.fieldCount) = (.max, .max, .max)
        return limits
    }
}

extension Whistle {
    func showing(_ contents: Envelope.Contents) -> Whistle {
        var details: WhistleDetails = contents.details
        details.genre = genre
        details.placement = self.details.placement
        var open: Whistle = self
        open.origin = contents.recording.origin
        open.audio = contents.recording.audio
        open.details = details
        return open
    }
}
