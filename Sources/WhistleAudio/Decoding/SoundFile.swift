import CSndfile
import WhistleSystem

/// The one owner of a libsndfile handle.
final class SoundFile {
    struct OpenFailure: Error { let reason: String }

    let handle: OpaquePointer
    let info: SF_INFO
    /// Kept alive for as long as libsndfile may call back into it.
    private let output: WatchedOutput?
    private var isClosed: Bool = false
    /// libsndfile keeps the reason for a failed open in a global.
    private static let opening: Locked<Void> = Locked(())

    /// Opens by descriptor. By path, libsndfile would trust the extension and look for `._` sidecars.
    init(reading file: File) throws {
        try file.rewind()
        // A failed open closes the descriptor even when told not to, so libsndfile gets one to own.
        let descriptor: Int32 = try file.duplicateDescriptor()
        var info = SF_INFO()
        handle = try SoundFile.open { sf_open_fd(descriptor, Int32(SFM_READ), &info, 1) }
        self.info = info
        output = nil
    }

    init(writing output: WatchedOutput, info wanted: SF_INFO) throws {
        var info: SF_INFO = wanted
        var callbacks: SF_VIRTUAL_IO = WatchedOutput.callbacks
        handle = try SoundFile.open {
            sf_open_virtual(&callbacks, Int32(SFM_WRITE), &info, Unmanaged.passUnretained(output).toOpaque())
        }
        self.info = info
        self.output = output
    }

    private static func open(_ call: () -> OpaquePointer?) throws -> OpaquePointer {
        try opening.withLock { _ in
            guard let opened: OpaquePointer = call() else {
                throw OpenFailure(reason: String(cString: sf_strerror(nil)))
            }
            return opened
        }
    }

    deinit { close() }

    /// Returns whether the last buffered audio was written.
    @discardableResult
    func close() -> Bool {
        defer { isClosed = true }
        return isClosed || sf_close(handle) == 0
    }

    var container: Int { Int(info.format) & SF_FORMAT_TYPEMASK }
    var encoding: Int { Int(info.format) & SF_FORMAT_SUBMASK }

    /// libsndfile's notes on the header that it parsed.
    var log: String {
        var text: [UInt8] = Array(repeating: 0, count: 16_384)
        sf_command(handle, Int32(SFC_GET_LOG_INFO), &text, Int32(text.count))
        return String(decoding: text.prefix { $0 != 0 }, as: UTF8.self)
    }

    /// Ogg puts surround channels in another order than every other format. This is where each of Ogg's goes.
    var oggChannelOrder: [Int]? {
        let orders: [Int32: [Int]] = [
            3: [0, 2, 1], 5: [0, 2, 1, 3, 4], 6: [0, 2, 1, 4, 5, 3], 7: [0, 2, 1, 5, 6, 4, 3],
            8: [0, 2, 1, 6, 7, 4, 5, 3],
        ]
        return container == SF_FORMAT_OGG ? orders[info.channels] : nil
    }
}
