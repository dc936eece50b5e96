import TestSupport
import Testing
import WhistleClient

@testable import WhistleServer

/// What a browser would not let a test send or see. `Tests/Browser` has the rest.
@Suite(.bounded)
struct WebTests {
    let hosted: Hosted

    init() async throws { hosted = try await Hosted() }

    func submit(
        _ path: String, _ fields: [(String, String)] = [], as name: String = "", headers: [String: String] = [:]
    ) async throws -> HTTPReply {
        let cookie = ["Cookie": "other=1; whistle-\(hosted.port)=\(hosted.tokens[name] ?? "none")"]
        return try await hosted.call(
            "POST", path, headers: headers.merging(name.isEmpty ? [:] : cookie) { own, _ in own },
            body: Array(Parameters(fields).queryText.utf8.dropFirst()))
    }

    @Test func interpolatedTextIsEscapedAndMarkupIsNot() {
        let text: String = "<a href='x'>&\""
        let inner: HTML = "<b>\("<")</b>"
        let html: HTML = "<p title=\"\(text)\">\([inner, inner])\(nil as HTML?)</p>"
        #expect(
            String(decoding: html.bytes, as: UTF8.self)
                == #"<p title="&#60;a href=&#39;x&#39;&#62;&#38;&#34;"><b>&#60;</b><b>&#60;</b></p>"#)
        #expect(HTML.outsideLink("javascript:alert(1)").bytes.offset(of: "href") == nil)
    }

    @Test func noOtherSiteCanChangeAnything() async throws {
        let id = try await hosted.post(0, by: "bo").id
        let foreign = [
            ["Sec-Fetch-Site": "cross-site"], ["Sec-Fetch-Site": "same-site", "Origin": "\(hosted.url)"],
            ["Origin": "https://evil.example"], ["Origin": "http://127.0.0.1:1"],
            ["Origin": "null", "Cookie": "other=1"],
        ]
        let paths = Endpoint.web.filter { $0.method == "POST" }.map { $0.path.replacing("{id}", with: id.rawValue) }
        for path in paths + ["/api/v1/signup", "/api/v1/logout"] {
            for headers in foreign {
                #expect(try await submit(path, as: "bo", headers: headers).status == 403, "\(path) \(headers)")
            }
        }
        for headers in [["Sec-Fetch-Site": "same-origin"], ["Origin": "\(hosted.url)"], ["Origin": "null"]] {
            #expect(try await submit("/w/\(id)/guess", [("song", "Song")], as: "bo", headers: headers).status == 303)
        }
    }

    @Test func aProxysOwnLoginIsNoTokenAndNoExcuseForAnotherSite() async throws {
        let id = try await hosted.post(0, by: "bo").id
        let basic = ["Authorization": "Basic ZmFtaWx5OmV4YW1wbGU="]
        #expect(try await hosted.call("GET", "/", headers: basic).status == 200)
        for (site, status) in ["same-origin": 303, "cross-site": 403] {
            let headers = basic.merging(["Sec-Fetch-Site": site]) { $1 }
            #expect(try await submit("/w/\(id)/guess", [("song", "Song")], as: "cy", headers: headers).status == status)
        }
    }

    @Test(arguments: Visibility.all)
    func everyWhistlePageShowsOnlyWhatItsReaderMaySee(visibility: Visibility) async throws {
        let id = try await hosted.post(0, .init(comment: "Needle", visibility: visibility), by: "bo").id
        let guess = try await hosted.client("bo").perform(AddSuggestion(to: id, title: "Song")).id
        for endpoint in Endpoint.web where !endpoint.path.hasPrefix("/static") && !endpoint.path.includes("logout") {
            let path = endpoint.path.replacing("{id}", with: id.rawValue).replacing("{name}", with: "bo")
            let isAboutIt = endpoint.path.includes("{id}")
            let isOwners = ["edit", "trim", "delete", "accept", "reject", "reopen", "rename", "star", "guests", "end"]
                .contains(where: endpoint.path.hasSuffix)
            for person in ["cy", "passer-by"] {
                let body = endpoint.method == "POST" ? Array("suggestion=\(guess)&song=Another".utf8) : nil
                let reply = try await hosted.call(endpoint.method, path, as: person, body: body)
                let hasGuessed = person == "cy" && path == "/guesses"
                let isHidden = visibility == .private || (visibility == .unlisted && !isAboutIt && !hasGuessed)
                #expect(
                    reply.status < 500 && !reply.text.includes("clip0") && !(isHidden && reply.text.includes("Needle")),
                    "\(path)")
                if isAboutIt, isOwners || visibility == .private {
                    #expect([401, 403, 404].contains(reply.status), "\(path)")
                }
            }
        }
        #expect(try await hosted.client("bo").perform(GetWhistle(id)).revision == 1)
    }

    @Test func anUnlistedPageKeepsItsAddressToItselfAndAPreviewNamesNoFile() async throws {
        for (visibility, policy) in [(Visibility.public, "same-origin"), (.unlisted, "no-referrer")] {
            let id = try await hosted.post(0, .init(comment: "In a lift", visibility: visibility), by: "bo").id
            let page = try await hosted.call("GET", "/w/\(id)", as: "bo")
            #expect(
                page.headers["referrer-policy"] == policy && page.text.includes("noindex") == (visibility == .unlisted))
            #expect(
                page.headers["content-security-policy"]?.hasPrefix("default-src 'none'; script-src 'self';") == true)
            for tag in [
                #"title" content="What is this tune?""#, #"description" content="In a lift""#,
                "url\" content=\"\(hosted.url)/w/\(id)\"",
            ] {
                #expect(page.text.includes("og:" + tag))
            }
        }
    }

    @Test func theCookieIsGuardedAndALoginGoesOnlyToThisSite() async throws {
        let plain = try await submit("/signup", [("nickname", "di"), ("next", "//evil.example")])
        #expect(
            plain.headers["set-cookie"]?.hasSuffix("; HttpOnly; SameSite=Lax") == true
                && plain.headers["location"] == "/")
        let secure = try await submit(
            "/signup", [("nickname", "ed"), ("next", "/\\evil.example")], headers: ["X-Forwarded-Proto": "https"])
        let cookie = try #require(secure.headers["set-cookie"])
        #expect(cookie.hasPrefix("__Host-") && cookie.hasSuffix("; Secure") && secure.headers["location"] == "/")
    }

    @Test func lookingAtALoginLinkDoesNotUseItUp() async throws {
        let link = try await hosted.library.perform(IssueLoginLink(for: "bo"))
        let page = try await hosted.call("GET", link.path)
        #expect(page.headers["referrer-policy"] == "no-referrer")
        #expect(page.headers["set-cookie"]?.hasPrefix("whistle-\(hosted.port)-visitor=") == true)
        #expect(try await submit("/login", [("code", link.code)]).status == 303)
        #expect(try await submit("/login", [("code", link.code)]).text.includes("has been used"))
    }

    @Test func whereSignUpIsClosedANicknameIsNotEnough() async throws {
        let closed = try await Hosted.withPolicy { $0.signUp = .closed }
        let id = try await closed.post().id
        #expect(try await !closed.call("GET", "/w/\(id)").text.includes("nickname"))
        #expect(try await closed.call("POST", "/w/\(id)/guess", body: Array("song=x&nickname=di".utf8)).status == 403)
        #expect(try await closed.call("POST", "/ask", body: Clip.tone().wav).status == 401)
    }
}
