import TestSupport
import Testing
import WhistleStorage
import WhistleSystem

@Suite(.bounded)
struct StagingTests {
    let scratch: Scratch

    init() throws { scratch = try Scratch() }

    @Test func aRefusedCopyLeavesNothing() async throws {
        let area = try StagingArea(in: scratch["staging"])
        let source = try File(scratch.write("big", Array(repeating: 1, count: 200_000)))
        let refusal = await problem {
            try area.stage(source) { if $0 > 100_000 { throw Problem(.limitExceeded, "", hint: "") } }
        }
        #expect(refusal?.code == .limitExceeded)
        #expect(try scratch["staging"].files().isEmpty)
    }

    @Test func aSweepTakesOnlyWhatTheDeadLeft() throws {
        let staged = try StagingArea(in: scratch["staging"]).stage(File(scratch.write("live", text: "live"))) { _ in }
        try scratch.write("staging/dead/half", text: "12345")
        #expect(try StagingArea.leftovers(in: scratch["staging"], removing: true).map(\.bytes) == [5])
        #expect(try scratch["staging"].files() == [staged.path])
    }

    @Test func anOpenAssetOutlivesItsRemoval() throws {
        let store = FolderAssetStore(folder: scratch["assets"])
        let staged = try StagingArea(in: scratch["staging"]).stage(File(scratch.write("a", text: "abc"))) { _ in }
        try store.store([staged])
        try scratch.write("assets/notes.txt", text: "someone else's")
        #expect(try store.all() == [staged.id])
        let file = try #require(try store.open(staged.id))
        try store.remove(staged.id)
        #expect(try store.open(staged.id) == nil && AssetID(of: file) == staged.id)
    }
}
