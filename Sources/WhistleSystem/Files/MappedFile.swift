import Glibc

/// A file's bytes in memory, read from disk as they are touched. The file may grow or be replaced, but not shrink.
package final class MappedFile: @unchecked Sendable {
    package let bytes: UnsafeRawBufferPointer

    package init(_ file: File) throws {
        let size: Int = try file.status().size
        let start: UnsafeMutableRawPointer? =
            size == 0 ? nil : mmap(nil, size, PROT_READ, MAP_SHARED, file.descriptor, 0)
        guard start != MAP_FAILED else { throw Problem.system("read '\(file.name)'", errno) }
        bytes = UnsafeRawBufferPointer(start: start, count: size)
    }

    deinit {
        if !bytes.isEmpty { munmap(UnsafeMutableRawPointer(mutating: bytes.baseAddress), bytes.count) }
    }
}
