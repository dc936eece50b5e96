import FuzzTargets
import Glibc
import WhistleKit

// libFuzzer's entry points. scripts/checks/fuzz names the target in FUZZ_TARGET, and its folder of inputs in FUZZ_CORPUS.

private let target = FuzzTarget.all.first { $0.name == environmentVariable("FUZZ_TARGET") }

private func stop(_ reason: String) -> Never {
    print(reason)
    fflush(nil)
    abort()
}

@_cdecl("LLVMFuzzerInitialize")
public func initialize(_: UnsafeMutableRawPointer?, _: UnsafeMutableRawPointer?) -> Int32 {
    guard let target, let corpus = environmentVariable("FUZZ_CORPUS") else {
        stop("The targets are \(FuzzTarget.all.map(\.name)).")
    }
    do {
        for (number, seed) in try target.seeds().enumerated() {
            try OutputFile(LocalPath(corpus) / "seed-\(number)", overwriting: true).write { try $0.write(seed) }
        }
    } catch { stop("\(error)") }
    return 0
}

@_cdecl("LLVMFuzzerTestOneInput")
public func test(_ start: UnsafePointer<UInt8>?, _ count: Int) -> Int32 {
    do { try target?.run(Array(UnsafeBufferPointer(start: start, count: count))) } catch { stop("Finding: \(error)") }
    return 0
}
