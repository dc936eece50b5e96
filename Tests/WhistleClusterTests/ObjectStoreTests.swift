import Dispatch
import TestSupport
import Testing
import WhistleCluster

@testable import WhistleKit

@Suite(.enabled(if: TestCluster.isRunning, "It runs under scripts/test --cluster."), .bounded)
struct ObjectStoreTests {
    let scratch: Scratch
    let variables: [String: String]

    init() async throws {
        scratch = try Scratch()
        variables = try await TestCluster.newStores()
    }

    func clip(_ number: Int) throws -> Upload { Upload(try scratch.write("\(number).wav", Clip.numbered(number).wav)) }

    @Test func objectsAreSignedChecksummedAndListedInPages() async throws {
        let url = try #require(variables["WHISTLE_ASSETS"]) + "/a b+é&c"
        let store = try S3AssetStore(url, variables: variables, pageSize: 2)
        let area = try StagingArea(in: scratch["staging"])
        let staged = try (0..<5).map {
            try area.stage(File(scratch.write("file", Clip.numbered($0, seconds: $0 == 0 ? 90 : 1).wav))) { _ in }
        }
        try await offload { _ in try store.store(staged) }
        #expect(try Set(store.all()) == Set(staged.map(\.id)))
        #expect(
            try (store.open(staged[0].id).map { try AssetID(of: $0) }, store.size(of: staged[0].id)) == (
                staged[0].id, staged[0].size
            ))
        try store.remove(staged[0].id)
        #expect(try store.open(staged[0].id) == nil && store.size(of: staged[0].id) == nil && store.all().count == 4)

        let wrong = try S3AssetStore(url, variables: variables.merging(["AWS_SECRET_ACCESS_KEY": "wrong"]) { $1 })
        #expect(await problem { try wrong.open(staged[1].id) }?.message.includes("SignatureDoesNotMatch") == true)
        #expect(
            await problem { try S3AssetStore("s3://missing", variables: variables).open(staged[1].id) }?.message
                .includes("NoSuchBucket") == true)
    }

    @Test func anUploadWaitsForAnotherMachinesRemovalOfTheSameBytes() async throws {
        var one = try await machine(variables, in: scratch)
        let two = try await machine(variables, in: scratch, "two")
        let upload = try clip(0)
        let isStalled = Locked(false)
        let go = DispatchSemaphore(value: 0)
        one.assets = Intercepted(
            one.assets,
            beforeRemoving: {
                isStalled.withLock { $0 = true }
                go.wait()
            })
        let first = try await one.upload(upload).whistle
        async let deletion = { [one] in try await one.perform(DeleteWhistle(first.id)) }()
        #expect(try await eventually { isStalled.withLock { $0 } })
        // The removal is held for longer than an upload waits, so one that did not wait would succeed, and lose its bytes.
        #expect(await problem { try await two.upload(upload) }?.code == .busy)
        go.signal()
        _ = try await deletion
        let again = try await two.upload(upload)
        #expect(
            try await (two.check().damage, two.download(Download(again.whistle.id)).hash) == ([], first.audio?.sha256))
    }

    @Test func checkFindsDamageAndGCTakesOnlySpareObjectsOfItsOwnLibrary() async throws {
        let library = try await machine(variables, in: scratch)
        let whistle = try await library.upload(clip(0)).whistle
        try library.assets.store([
            StagingArea(in: scratch["staging"]).stage(File(scratch.write("spare", text: "spare"))) { _ in }
        ])
        var other = try await TestCluster.newStores()
        other["WHISTLE_ASSETS"] = variables["WHISTLE_ASSETS"]
        for wrong in [
            other, variables.filter { $0.key != "WHISTLE_ASSETS" }, variables.filter { $0.key != "WHISTLE_DATABASE" },
        ] {
            #expect(
                await problem { try await machine(wrong, in: scratch, Occasion.new()) }?.message.includes(
                    "does not hold") == true)
        }
        #expect(try await (library.collectGarbage().files, library.assets.all().count) == (1, 1))
        try TestCluster.overwrite("\(library.assets.name)/\(library.assets.all()[0].place)", with: scratch["spare"])
        #expect(try await library.check().damage.map(\.whistles) == [[whistle.id]])
        #expect(await problem { try await library.download(Download(whistle.id)) }?.code == .damaged)
        _ = try await library.upload(clip(0))
        #expect(try await library.check().damage == [])
    }
}
