import FoundationEssentials
import Glibc
import TestSupport
import Testing
import WhistleHTTP
import WhistleStorage
import WhistleSystem

@testable import WhistleCluster

/// What needs no real store.
@Suite(.bounded)
struct S3ProtocolTests {
    let keys = ["AWS_ACCESS_KEY_ID": "key", "AWS_SECRET_ACCESS_KEY": "secret"]

    @Test func theSignatureIsThatOfAmazonsOwnExample() throws {
        let signer = S3Signer(
            key: "EXAMPLE", secret: "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY", sessionToken: nil, region: "us-east-1")
        let call = try signer.signed(
            HTTPCall("GET", "/?max-keys=2&prefix=J"), for: ServerURL("https://examplebucket.s3.amazonaws.com"),
            at: #require(Date(yearFirst: "2013-05-24T00:00:00Z")))
        #expect(
            call.headers["Authorization"]?.suffix(64)
                == "34b48302e7b5fa45bde8084f4b7868a86f0a534bc59db6670ed5711ef69dc6f7")
    }

    @Test(arguments: [
        ("songs", "", "", "https://songs.s3.us-east-1.amazonaws.com"),
        ("my.songs", "", "", "https://s3.us-east-1.amazonaws.com/my.songs"),
        ("songs", "", "path", "https://s3.us-east-1.amazonaws.com/songs"),
        ("songs", "http://a.example:81/", "", "http://a.example:81/songs"),
        ("songs", "https://a.example/v1/my%20s3/", "", "https://a.example/v1/my%20s3/songs"),
        ("songs", "https://a.example:81/s3", "Virtual", "https://songs.a.example:81/s3"),
        ("songs", "https://a.example/s3?x=1", "", nil), ("songs", "http://127.0.0.1", "virtual", nil),
        ("songs", "", "host", nil),
    ])
    func theBucketGoesInTheHostOrThePath(bucket: String, endpoint: String, addressing: String, place: String?) {
        let variables = keys.merging(["AWS_ENDPOINT_URL": endpoint, "WHISTLE_S3_ADDRESSING": addressing]) { $1 }
        #expect((try? S3Settings("s3://\(bucket)/p", variables: variables)).map { "\($0.server)\($0.root)" } == place)
    }

    @Test func aContinuationTokenGoesBackAsItCame() async throws {
        let hashes = ["a", "b"].map { String(repeating: $0, count: 64) }
        let fake = try FakeStore { line, wire in
            let isFirst = !line.includes("continuation-token")
            let hash = hashes[isFirst ? 0 : 1]
            let page = """
                <?xml version="1.0"?><ListBucketResult xmlns="urn:s3"><IsTruncated >\(isFirst)</IsTruncated>
                <NextContinuationToken>1&#x2B;a/<![CDATA[b+]]>=</NextContinuationToken>
                <Contents><Key> r&amp;b/\(hash.prefix(2))/\(hash)</Key></Contents></ListBucketResult>
                """
            FakeStore.say(FakeStore.head(length: page.utf8.count) + page, to: wire)
        }
        let store = try S3AssetStore("s3://songs/ r&b", variables: fake.variables(path: "/v1"))
        #expect(try await offload { _ in try store.all() }.map(\.rawValue) == hashes)
        #expect(fake.requests.last?.hasPrefix("GET /v1/songs?continuation-token=1%2Ba%2Fb%2B%3D&list-type=2&") == true)
    }

    @Test func aSilentStoreIsAskedOnceAndThenLeftAloneForAWhile() async throws {
        let isSilent = Locked(true)
        let fake = try FakeStore { _, wire in
            if isSilent.withLock({ $0 }) { _ = FakeStore.take(1, from: wire) }
            FakeStore.say(FakeStore.head(length: 2) + "ok", to: wire)
        }
        let store = try S3AssetStore("s3://songs", variables: fake.variables(), patienceSeconds: 3)
        let codes = try await offload { _ in
            (0..<3).map { _ in Result { try store.label() }.mapError { Problem($0) } }.map { result in
                if case .failure(let problem) = result { problem.code.rawValue } else { "" }
            }
        }
        #expect(codes == ["busy", "busy", "busy"] && fake.requests.count == 1)
        isSilent.withLock { $0 = false }
        #expect(try await eventually { (try? await offload { _ in try store.label() }) == "ok" })
    }

    @Test func transfersThatMoveAreNotCut() async throws {
        // Far more than the kernel's buffers take at once.
        let pieces = 24
        let pieceBytes = 1_500_000
        let fake = try FakeStore { line, wire in
            let isUpload = line.hasPrefix("PUT")
            FakeStore.say(isUpload ? "HTTP/1.1 100 Continue\r\n\r\n" : FakeStore.head(length: pieces), to: wire)
            for _ in 0..<pieces {
                usleep(250_000)
                if isUpload { _ = FakeStore.take(pieceBytes, from: wire) } else { FakeStore.say("x", to: wire) }
            }
            if isUpload { FakeStore.say(FakeStore.head(length: 0), to: wire) }
        }
        let scratch = try Scratch()
        let store = try S3AssetStore("s3://songs", variables: fake.variables(), patienceSeconds: 3)
        let file = try scratch.write("big", [UInt8](repeating: 1, count: pieces * pieceBytes))
        let staged = try StagingArea(in: scratch["staging"]).stage(File(file)) { _ in }
        async let label = offload { _ in try store.label() }
        try await offload { _ in try store.store([staged]) }
        #expect(try await label?.count == pieces && fake.requests.count == 2)
    }
}
