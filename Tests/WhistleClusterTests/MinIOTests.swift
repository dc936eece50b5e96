import FoundationEssentials
import TestSupport
import Testing
import WhistleHTTP
import WhistleStorage
import WhistleSystem

@testable import WhistleCluster

/// A second store, which checks signatures strictly and can keep versions. Each test has its own bucket.
@Suite(
    .enabled(if: environmentVariable("WHISTLE_TEST_MINIO") != nil, "It runs under scripts/test --cluster."), .bounded)
struct MinIOTests {
    let scratch: Scratch
    let name = "b" + [UInt8].random(count: 6).hex
    let endpoint = environmentVariable("WHISTLE_TEST_MINIO") ?? ""

    init() throws { scratch = try Scratch() }

    func variables(_ more: [String: String] = [:]) -> [String: String] {
        wholeEnvironment().merging(["AWS_ENDPOINT_URL": endpoint]) { $1 }.merging(more) { $1 }
    }

    func store(_ more: [String: String] = [:]) throws -> S3AssetStore {
        try S3AssetStore("s3://\(name)/a b+é&c", variables: variables(more), pageSize: 2)
    }

    /// As the bucket's owner would.
    @discardableResult
    func ask(_ method: String, _ topic: String? = nil, body: String = "", headers: [String: String] = [:]) throws
        -> XMLElement?
    {
        let bucket = try S3Bucket(S3Settings("s3://\(name)", variables: variables()), patienceSeconds: 30)
        var call = bucket.call(method, query: topic.map { [$0: ""] } ?? [:])
        call.headers = headers
        if !body.isEmpty {
            let md5 = try Digest.of(File(scratch.write("body", text: body)), kind: .md5)
            call.body = [.bytes(Array(body.utf8))]
            call.headers["Content-MD5"] = try Data(#require([UInt8](hex: md5))).base64EncodedString()
            call.headers[S3Signer.bodyHashHeader] = try Digest.of(body)
        }
        return try bucket.send(call)?.xml
    }

    func staged(_ count: Int) throws -> [StagedAsset] {
        let area = try StagingArea(in: scratch["staging"])
        return try (0..<count).map { try area.stage(File(scratch.write("file", text: "\($0)"))) { _ in } }
    }

    func versions() throws -> [String] {
        try #require(try ask("GET", "versions")).children.filter { $0["VersionId"] != nil }.map(\.name)
    }

    @Test(arguments: ["path", "virtual"])
    func objectsAreSignedAndListedInPages(addressing: String) async throws {
        try ask("PUT")
        let port = endpoint.split(separator: ":")[2]
        let store = try store(["AWS_ENDPOINT_URL": "http://localhost:\(port)", "WHISTLE_S3_ADDRESSING": addressing])
        let assets = try staged(5)
        try store.store(assets)
        #expect(try Set(store.all()) == Set(assets.map(\.id)))
        #expect(try store.open(assets[0].id).map { try AssetID(of: $0) } == assets[0].id)
        try store.remove(assets[0].id)
        #expect(try store.open(assets[0].id) == nil && store.size(of: assets[0].id) == nil && store.all().count == 4)
        let wrong = try self.store(["AWS_SECRET_ACCESS_KEY": "wrong"])
        #expect(await problem { try wrong.all() }?.message.includes("SignatureDoesNotMatch") == true)
    }

    /// MinIO takes the endpoint's path for the bucket, and the rest for the key.
    @Test func anEndpointsPathIsSentAndSigned() throws {
        try ask("PUT")
        try S3AssetStore("s3://songs", variables: variables(["AWS_ENDPOINT_URL": "\(endpoint)/\(name)/"])).setLabel("x")
        #expect(try S3AssetStore("s3://\(name)/songs", variables: variables()).label() == "x")
    }

    @Test func aDeleteFreesEveryVersionUnlessTheHostKeepsThem() throws {
        try ask("PUT")
        try ask(
            "PUT", "versioning", body: "<VersioningConfiguration><Status>Enabled</Status></VersioningConfiguration>")
        let assets = try staged(2)
        for _ in 0..<2 { try store().store(assets) }
        try store().remove(assets[0].id)
        #expect(try versions() == ["Version", "Version"] && store().all() == [assets[1].id])
        try store(["WHISTLE_S3_VERSIONS": "keep"]).remove(assets[1].id)
        #expect(try versions().sorted() == ["DeleteMarker", "Version", "Version"])
        // As the retry of a removal that failed half way does.
        for asset in assets { try store().remove(asset.id) }
        #expect(try versions() == [])
    }

    @Test func aDeleteThatCannotFreeTheBytesSaysSo() async throws {
        try ask("PUT", headers: ["x-amz-bucket-object-lock-enabled": "true"])
        try ask(
            "PUT", "object-lock",
            body: """
                <ObjectLockConfiguration><ObjectLockEnabled>Enabled</ObjectLockEnabled><Rule><DefaultRetention>\
                <Mode>COMPLIANCE</Mode><Days>1</Days></DefaultRetention></Rule></ObjectLockConfiguration>
                """)
        let assets = try staged(1)
        try store().store(assets)
        let refusal = try #require(await problem { try store().remove(assets[0].id) })
        #expect(refusal.message.includes("still in it") && refusal.hint.includes("WHISTLE_S3_VERSIONS=keep"))
        #expect(try store().all() == [])
    }
}
