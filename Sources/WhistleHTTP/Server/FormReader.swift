import CHTTPLibraries
import WhistleSystem

/// Splits a `multipart/form-data` body as it arrives.
final class FormReader {
    private let mhd: MHD
    private let visit: (FormPart) throws -> Void
    private var processor: OpaquePointer?
    private var failure: (any Error)?

    private static let malformed: Problem = Problem(
        .invalidInput, "The body is not a whole multipart form.",
        advice: "Send it as \(command: "curl -F file=@tune.wav") would.")

    init(_ mhd: MHD, _ connection: OpaquePointer, take: @escaping (FormPart) throws -> Void) throws {
        self.mhd = mhd
        visit = take
        processor = mhd.pointee.MHD_create_post_processor(
            connection, 32768,
            { reader, _, name, fileName, _, _, bytes, offset, count in
                let part = FormPart(
                    name: name.map(String.init(cString:)) ?? "",
                    fileName: fileName.map { FormReader.unescaped(LocalPath(cString: $0).description) },
                    isStart: offset == 0, bytes: UnsafeRawBufferPointer(start: bytes, count: count))
                return object(FormReader.self, at: reader)?.report(part) == true ? MHD_YES : MHD_NO
            }, context(for: self))
        guard processor != nil else { throw FormReader.malformed }
    }

    deinit { if let processor { _ = mhd.pointee.MHD_destroy_post_processor(processor) } }

    func take(_ bytes: UnsafeRawBufferPointer) throws {
        let start: UnsafePointer<CChar>? = bytes.baseAddress?.assumingMemoryBound(to: CChar.self)
        guard mhd.pointee.MHD_post_process(processor, start, bytes.count) == MHD_YES, failure == nil else {
            throw failure ?? FormReader.malformed
        }
    }

    func finish() throws {
        defer { processor = nil }
        guard mhd.pointee.MHD_destroy_post_processor(processor) == MHD_YES else { throw FormReader.malformed }
    }

    private func report(_ part: FormPart) -> Bool {
        do { try visit(part) } catch { failure = error }
        return failure == nil
    }

    /// Browsers and curl write a quotation mark in a file's name as %22.
    private static func unescaped(_ name: String) -> String {
        name.split(separator: "%22", omittingEmptySubsequences: false).joined(separator: "\"")
    }
}
