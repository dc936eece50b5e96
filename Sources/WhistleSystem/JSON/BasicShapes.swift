import FoundationEssentials

extension String: Shaped {
    package static var shape: Shape { .text }
    package static var specimen: String { "" }
}

extension Bool: Shaped {
    package static var shape: Shape { .flag }
    package static var specimen: Bool { false }
}

extension Date: Shaped {
    package static var shape: Shape { .date }
    package static var specimen: Date { .distantPast }
}

extension Shaped where Self: BinaryInteger {
    package static var shape: Shape { .integer }
    package static var specimen: Self { 0 }
}

extension Shaped where Self: BinaryFloatingPoint {
    package static var shape: Shape { .number }
    package static var specimen: Self { 0 }
}

extension Int: Shaped {}
extension UInt8: Shaped {}
extension Float: Shaped {}
extension Double: Shaped {}

extension Optional: Shaped where Wrapped: Decodable {
    package static var shape: Shape { get throws { .optional(try Shape(of: Wrapped.self)) } }
    package static var specimen: Wrapped? { nil }
}

extension Array: Shaped where Element: Decodable {
    package static var shape: Shape { get throws { .list(try Shape(of: Element.self)) } }
    package static var specimen: [Element] { [] }
}

extension Dictionary: Shaped where Key == String, Value: Decodable {
    package static var shape: Shape { get throws { .map(try Shape(of: Value.self)) } }
    package static var specimen: [String: Value] { [:] }
}
