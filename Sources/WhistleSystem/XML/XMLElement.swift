/// An element of an XML document, with all that is inside it.
package struct XMLElement {
    package let name: String
    package let attributes: [String: String]
    package let line: Int
    package internal(set) var children: [XMLElement] = []
    var content: [UInt8] = []

    package var exactText: String { String(decoding: content, as: UTF8.self) }
    package var text: String { exactText.trimmed }

    /// The first child of that name.
    package subscript(name: String) -> XMLElement? { children.first { $0.name == name } }

    package func all(_ name: String) -> [XMLElement] { children.filter { $0.name == name } }
}
