import CSndfile
import Glibc
import WhistleSystem

/// A file that libsndfile writes through callbacks. Its compressed formats ignore a failed write,
/// so on a full disk they would otherwise leave half a file and report success.
final class WatchedOutput {
    private let file: File
    private(set) var failure: Problem?
    var name: String { file.name }

    init(_ file: File) { self.file = file }

    static var callbacks: SF_VIRTUAL_IO {
        SF_VIRTUAL_IO(
            get_filelen: { WatchedOutput.run($0) { try $0.status().size } },
            seek: { offset, whence, context in WatchedOutput.run(context) { lseek($0.descriptor, Int(offset), whence) }
            },
            read: { bytes, count, context in
                WatchedOutput.run(context) { try $0.read(into: .init(start: bytes, count: Int(count))) }
            },
            write: { bytes, count, context in
                WatchedOutput.run(context) { file in
                    try file.write(UnsafeRawBufferPointer(start: bytes, count: Int(count)))
                    return Int(count)
                }
            },
            tell: { WatchedOutput.run($0) { try $0.position() } })
    }

    private static func run(_ context: UnsafeMutableRawPointer?, _ work: (File) throws -> Int) -> sf_count_t {
        guard let context else { return 0 }
        let output: WatchedOutput = Unmanaged<WatchedOutput>.fromOpaque(context).takeUnretainedValue()
        do {
            return sf_count_t(try work(output.file))
        } catch {
            output.failure = output.failure ?? Problem(error)
            return 0
        }
    }
}
