import FoundationEssentials
import TestSupport
import Testing
import WhistleSystem

struct JSONTests {
    @Test func theFastWriterAgreesWithFoundation() throws {
        var chance = Seeded(1)
        func text() -> String {
            String((0..<4).compactMap { _ in "a\"\\/{[,\n\u{1}\u{7F}é😀".randomElement(using: &chance) })
        }
        func value(depth: Int) -> JSONValue {
            let count = Int.random(in: 0...3, using: &chance)
            switch Int.random(in: 0..<(depth == 0 ? 5 : 9), using: &chance) {
            case 0: return .null
            case 1: return .flag(count > 1)
            case 2: return .integer(.random(in: .min ... .max, using: &chance))
            case 3: return .number(.random(in: -1e-3...1e-3, using: &chance))
            case 4: return .text(text())
            case 5, 6: return .list((0..<count).map { _ in value(depth: depth - 1) })
            default: return .object(Dictionary((0..<count).map { _ in (text(), value(depth: depth - 1)) }) { $1 })
            }
        }
        for _ in 0..<500 {
            let original = value(depth: 4)
            #expect(try JSON.decode(from: String(decoding: JSON.bytes(original), as: UTF8.self)) == original)
        }
        struct Nothing: Encodable {}
        struct Record: Encodable { var (at, none, more) = (Date(milliseconds: -1), Nothing(), [UInt8(7)]) }
        #expect(try JSON.bytes(Record()) == Array(#"{"at":"1969-12-31T23:59:59.999Z","none":{},"more":[7]}"#.utf8))
    }
}
