import TestSupport
import Testing
import WhistleHTTP
import WhistleSystem

@Suite(.bounded)
struct SyntaxTests {
    @Test func aRangeIsReadAsTheStandardSays() {
        let cases: [String: ByteRange] = [
            "bytes=0-0": .part(0..<1), "bytes=3-": .part(3..<10), "BYTES=-4": .part(6..<10), "bytes=-99": .part(0..<10),
            "bytes=8-99999999999999999999": .part(8..<10), "bytes=10-": .unsatisfiable, "bytes=-0": .unsatisfiable,
            "bytes=5-2": .whole, "bytes=0-1,4-5": .whole, "bytes=-": .whole, "bytes=+1-2": .whole, "items=0-1": .whole,
        ]
        for (header, range) in cases { #expect(ByteRange(header: header, size: 10) == range, "\(header)") }
    }

    @Test func anyTextSurvivesAQuery() {
        var chance = Seeded(1)
        for _ in 0..<200 {
            let text = String((0..<6).compactMap { _ in "a +%&=/?#é茉\n\0".randomElement(using: &chance) })
            let back = Parameters(urlEncoded: Array(Parameters([("k" + text, text)]).queryText.utf8.dropFirst()))
            #expect(back.pairs.count == 1 && back["k" + text] == text)
        }
        #expect("100%zz%4".percentDecoded == "100%zz%4")
        #expect("Caf%C3%A9%20%FF".percentDecoded == "Café \u{FFFD}")
    }

    @Test func oneServerHasOneSpelling() throws {
        for text in ["https://Example.org", "HTTPS://example.org:443/", " https://example.org#top"] {
            #expect(try ServerURL(text).description == "https://example.org")
        }
        #expect(try ServerURL("http://[::1]:81").isLoopback && !ServerURL("http://127.0.0.1.example.org").isLoopback)
        for text in [
            "example.org", "ftp://a", "http://", "http://a@b", "http://a:99999", "http://a b", "http://a/b?c",
            "http://a/../b", "http://a/b\"",
            "http://a\\@b",
        ] {
            let refusal = #expect(throws: Problem.self) { try ServerURL(text) }
            #expect(refusal?.message.includes("a server's address") == true, "\(text)")
        }
    }

    @Test func aSiteMayBeUnderAPathAndALinkIsPartedFromIt() throws {
        #expect(try ServerURL("https://Example.org:443/My/tunes/").description == "https://example.org/My/tunes")
        let links = [
            "https://a/login?code=/w/": ("https://a", "/login?code=/w/"),
            "https://a/login/x/login": ("https://a/login/x", "/login"),
            "https://a/w/b/w/7k3m?posted": ("https://a/w/b", "/w/7k3m?posted"),
            "https://a/logins/": ("https://a/logins", ""),
        ]
        for (link, parts) in links {
            let (server, rest) = try ServerURL.split(link, atLastOf: ["/login", "/w/"])
            #expect((server.description, rest) == parts)
        }
    }

    @Test func onlyTheInternetsNamesArePublic() {
        let others = [
            "pi", "pi.local", "pi.localdomain", "a.corp", "speedport.ip", "fritz.box", "a.home.arpa", "10.0.0.1",
            "[::1]", "com",
        ]
        #expect(others.filter(ServerURL.isPublic) == [])
        #expect(["choir.example.org", "a.co.za", "a.duckdns.org", "A.CO.UK"].allSatisfy(ServerURL.isPublic))
    }

    @Test func aBlockHoldsItsAddresses() throws {
        for (block, address, holds) in [
            ("10.0.0.0/8", "10.9.8.7", true), ("10.0.0.0/8", "11.0.0.0", false), ("10.0.0.1", "::ffff:10.0.0.1", true),
            ("fd00::/8", "fdab::1", true), ("0.0.0.0/0", "::1", false),
        ] {
            #expect(try #require(IPRange(block)).contains(#require(IPAddress(address))) == holds)
        }
        #expect(IPRange("10.0.0.0/33") == nil && IPRange("") == nil)
    }

    @Test func eventsAreReadHoweverTheyAreCut() throws {
        let bytes =
            ServerSentEvents.event(id: "1", data: Array("é: x".utf8)) + ServerSentEvents.heartbeat
            + "id: 2\r\n\r\n".utf8
        for cut in bytes.indices {
            var reader = ServerSentEvents()
            var seen = [String]()
            for piece in [bytes[..<cut], bytes[cut...]] {
                try reader.read(piece) { seen.append("\($0 ?? "-") \($1 ?? "-")") }
            }
            #expect(seen == ["1 é: x", "- -", "2 -"])
        }
    }
}
