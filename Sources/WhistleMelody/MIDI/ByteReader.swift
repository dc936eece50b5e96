/// Takes MIDI's numbers off the front of some bytes.
struct ByteReader {
    var rest: ArraySlice<UInt8>

    init(_ bytes: ArraySlice<UInt8>) { rest = bytes }

    mutating func take(_ count: Int) throws -> ArraySlice<UInt8> {
        guard count <= rest.count else { throw TuneFault("It is cut short at byte \(rest.endIndex).") }
        defer { rest = rest.dropFirst(count) }
        return rest.prefix(count)
    }

    mutating func byte() throws -> UInt8 { UInt8(try number(1)) }

    /// High byte first.
    mutating func number(_ width: Int) throws -> Int { try take(width).reduce(0) { $0 << 8 | Int($1) } }

    /// Seven bits a byte, for at most four bytes.
    mutating func variableNumber() throws -> Int {
        var value: Int = 0
        for _ in 0..<4 {
            let next: UInt8 = try byte()
            value = value << 7 | Int(next & 0x7F)
            if next < 0x80 { return value }
        }
        throw TuneFault("It has an overlong number at byte \(rest.startIndex).")
    }
}
