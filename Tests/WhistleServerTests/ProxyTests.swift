import TestSupport
import Testing
import WhistleClient
import WhistleHTTP
import WhistleServer

/// What a proxy might send. `Tests/Browser/test_proxy.py` has real ones.
@Suite(.bounded)
struct ProxyTests {
    func site(believing proxy: String = "127.0.0.1", header: String? = "Remote-User") async throws -> Hosted {
        let range = try #require(IPRange(proxy))
        return try await Hosted {
            $0.proxies = [range]
            $0.userHeader = header
        }
    }

    func me(_ hosted: Hosted, _ name: String, _ more: [String: String] = [:]) async throws -> HTTPReply {
        try await hosted.call("GET", "me", headers: more.merging(["Remote-User": name]) { own, _ in own })
    }

    @Test func theHeaderIsBelievedOnlyWhenAskedForAndOnlyFromTheProxy() async throws {
        #expect(try await me(site(header: nil), "ada").status == 401)
        #expect(try await me(site(believing: "10.0.0.1"), "ada", ["X-Forwarded-For": "10.0.0.1"]).status == 401)
        let hosted = try await site()
        #expect(try await me(hosted, "ada").text.includes(#""role":"admin""#))
        #expect(try await me(hosted, "di").text.includes(#""role":"member""#))
        #expect(try await me(hosted, "ada, di").status == 403)
        #expect(try await me(hosted, "").status == 401)
    }

    @Test func anotherSitesPageCannotActThroughTheProxysLogin() async throws {
        let hosted = try await site()
        let id = try await hosted.post().id
        let headers = ["Remote-User": "ada", "Sec-Fetch-Site": "cross-site", "Origin": "https://other.example"]
        #expect(try await hosted.call("DELETE", "whistles/\(id)", headers: headers).status == 403)
        #expect(try await hosted.call("DELETE", "whistles/\(id)", headers: ["Remote-User": "ada"]).status == 200)
    }

    @Test func whoeverTookTheNameFirstLosesTheirWayIn() async throws {
        let hosted = try await site()
        #expect(try await me(hosted, "bo").status == 200)
        #expect(try await hosted.call("GET", "me", as: "bo").status == 401)
        #expect(try await me(hosted, "BO").text.includes(#""name":"BO 2""#))
    }

    @Test func closedSignUpAdmitsOnlyThoseWithAccounts() async throws {
        let hosted = try await site()
        var policy = ChangeSitePolicy()
        policy.signUp = .closed
        try await hosted.library.perform(policy)
        #expect(try await me(hosted, "di").status == 403)
        #expect(try await me(hosted, "cy").status == 200)
    }

    @Test(arguments: ["", "/tunes/whistle"])
    func everyAddressStaysUnderThePathWhetherOrNotTheProxyTakesItOff(sent: String) async throws {
        let url = try ServerURL("https://example.org/tunes/whistle")
        let hosted = try await Hosted { $0.hosting.url = url }
        let id = try await hosted.post(0, .init(title: #"href="/mine""#)).id
        let page = try await hosted.call("GET", "\(sent)/w/\(id)").text
        let addresses = page.split(separator: "=\"/").dropFirst()
        #expect(addresses.count > 5 && addresses.allSatisfy { $0.hasPrefix("tunes/whistle/") })
        #expect(!page.includes("whistle/mine"))

        let feed = try await hosted.client("ada").perform(IssueFeed()).path
        for target in [feed, "/api/v1/openapi.json"] {
            #expect(try await hosted.call("GET", sent + target).text.includes("/tunes/whistle"), "\(target)")
        }
        let manifest = try await hosted.call("GET", "\(sent)/manifest.webmanifest").text.split(separator: ":\"/")
        #expect(manifest.count > 3 && manifest.dropFirst().allSatisfy { $0.hasPrefix("tunes/whistle/") })
    }
}
