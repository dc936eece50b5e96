import WhistleHTTP
import WhistleKit

/// Pages and redirects are written as if the site were at the root, and are moved under its path as they leave.
extension HTTPResponse {
    /// How the attributes that hold an address end. `formaction` is covered by `action`.
    private static let addressAttributes: [[UInt8]] = [
        " href", " src", "action", " data-audio", " data-clip", " data-similar", " data-titles",
    ].map { Array(($0 + "=\"").utf8) }

    mutating func move(under base: String) {
        if base.isEmpty { return }
        headers = headers.map { name, value in (name, name == "Location" && value.hasPrefix("/") ? base + value : value)
        }
        guard case .bytes(let page) = body, headers.contains(where: { $0.value.hasPrefix("text/html") }) else { return }
        var moved: [UInt8] = []
        // People's text never matches, since its quotation marks are escaped.
        for byte in page {
            let startsValue: Bool = byte == UInt8(ascii: "/") && moved.last == UInt8(ascii: "\"")
            if startsValue, HTTPResponse.addressAttributes.contains(where: { moved.suffix($0.count).elementsEqual($0) })
            {
                moved += base.utf8
            }
            moved.append(byte)
        }
        body = .bytes(moved)
    }
}
