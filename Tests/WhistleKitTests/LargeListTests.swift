import TestSupport
import Testing

@testable import WhistleKit

/// Lists that are long enough to be read in the ways that a large library is.
@Suite(Contract(), .bounded)
struct LargeListTests {
    @Test func commonAndRareWordsFindTheSameWhicheverWayTheyAreLookedFor() async throws {
        let world = try await World()
        for number in 0..<36 { _ = try world.clip("memos/secret \(number).wav") }
        let ids = try await world.ada.imported(Import([world.scratch["memos"]], details: .init(visibility: .public)))
            .compactMap(\.id)
        try await world.ada.perform(
            Batch(
                ids.enumerated().map {
                    EditWhistle(
                        $1,
                        changes: .init(title: "Søren \($0 < 18 ? "early" : "late")", comment: $0 == 3 ? "rare" : nil))
                }))
        let plan = try world.library.read {
            try SearchIndex(transaction: $0.transaction).condition(for: "soren rare", access: $0.access).text
        }
        #expect(plan.includes("LIKE") && plan.includes("w.seq IN"))
        let cases: [String: [Whistle.ID]] = [
            "SOR": ids, "soren late": Array(ids[18...]), "early late": [], "soren rare": [ids[3]], "oren": [],
            "secret ear": Array(ids[..<18]),
        ]
        for (words, expected) in cases {
            #expect(try await world.ada.ids(ListWhistles(search: words, limit: 10)) == expected.reversed(), "\(words)")
        }
        #expect(try await world.bo.ids(ListWhistles(search: "secret")).isEmpty)
    }

    @Test(arguments: [false, true])
    func titlesAndOwnFileNamesAreMergedAcrossPages(reversed: Bool) async throws {
        let world = try await World()
        var ids: [Whistle.ID] = []
        for (index, letter) in "abcde".enumerated() {
            ids.append(
                try await world.post(
                    .init(title: index % 3 == 0 ? "\(letter)" : nil),
                    file: world.clip(index % 3 == 0 ? nil : "\(letter).wav")
                ).id)
        }
        ids.append(try await world.post(by: world.bo, file: world.clip("a.wav")).id)
        var request = ListWhistles(sort: .title, limit: 2)
        request.reversed = reversed
        #expect(try await world.ada.ids(request) == (reversed ? ids.reversed() : ids))
    }
}
