import WhistleKit

extension AddDevice {
    /// The only push service that a `Hosted` allows. Nothing listens there.
    package static let deadService = "127.0.0.1:1"

    package static func invented(at endpoint: String? = nil) throws -> AddDevice {
        AddDevice(
            endpoint: endpoint ?? "https://\(deadService)/\([UInt8].random(count: 8).hex)",
            p256dh: try CurveKey().publicKey.base64URL, auth: [UInt8].random(count: 16).base64URL)
    }
}
