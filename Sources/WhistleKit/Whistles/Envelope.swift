import FoundationEssentials
import WhistleStorage
import WhistleSystem

/// A sealed whistle's details as a library holds them: sealed JSON, in base 64.
struct Envelope {
    /// Its keys are a stored format. Whatever is added must be optional.
    struct Contents: Codable, Equatable, Sendable {
        var title: String?
        var comment: String?
        var fields: [String: String]
        var recordedAt: Date?
        let origin: Origin
        /// Its hash ties these details to their recording.
        let audio: Audio
        let waveform: Waveform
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

extension Envelope.Contents {
    /// With the changes that belong under the seal.
    func applying(_ changes: WhistleChanges, limits: Limits) throws -> Envelope.Contents {
        let details: WhistleDetails = try WhistleDetails(
            title: title, comment: comment, visibility: .private, fields: fields, recordedAt: recordedAt
        )
        .applyingText(of: changes, limits: limits)
        var changed: Envelope.Contents = self
        changed.title = details.title
        changed.comment = details.comment
        changed.fields = details.fields
        changed.recordedAt = details.recordedAt
        return changed
    }
}

extension Whistle {
    func showing(_ contents: Envelope.Contents) -> Whistle {
        var open: Whistle = self
        open.title = contents.title
        open.comment = contents.comment
        open.fields = contents.fields
        open.recordedAt = contents.recordedAt
        open.origin = contents.origin
        open.audio = contents.audio
        open.envelope = nil
        return open
    }
}
