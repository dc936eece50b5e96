import TestSupport
import Testing

@testable import WhistleMelody

private func work(_ text: String) -> String { "<work><work-title>\(text)</work-title></work>" }
private func movement(_ text: String) -> String { "<movement-title>\(text)</movement-title>" }

private func printed(_ text: String, _ size: Int, at side: String = "center", as kind: String? = nil, page: Int = 1)
    -> String
{
    "<credit page='\(page)'>\(kind.map { "<credit-type>\($0)</credit-type>" } ?? "")"
        + "<credit-words font-size='\(size)' justify='\(side)'>\(text)</credit-words></credit>"
}

@Suite(.bounded)
struct ScoreTitleTests {
    func read(_ header: [String]) throws -> ParsedTune {
        try MusicXMLTests().read(MusicXMLTests().score(["C D E"], header: header.joined()))
    }

    @Test(
        arguments: [
            ([printed("Ada Lark", 12, at: "right"), printed("Ebb", 24), printed("a round", 14)], "Ebb"),
            ([printed("Ada Lark", 12, at: "right"), printed("© 1900", 9), printed("2", 10)], nil),
            ([printed("Ebb", 20), printed("Flute", 30, as: "part name"), printed("Flood", 30, page: 2)], "Ebb"),
            ([printed("Me &amp;\nyou", 10, as: "title")], "Me & you"),
            (["<credit><credit-words font-size='24'>E</credit-words><credit-words>bb</credit-words></credit>"], "Ebb"),
            ([work("Salt and Smoke"), printed("SALT &amp; SMOKE (easy)", 24)], "Salt and Smoke"),
            ([work("Last week's song"), printed("Ebb", 24)], "Ebb"), ([work("Ebb"), printed("Slowly", 12)], "Ebb"),
            ([work("Ebb"), movement(" EBB ")], "Ebb"), ([work("Ebb"), movement("arr. Ada Lark")], "Ebb"),
            ([work("Untitled score"), movement("air.mxl")], nil), ([work("1999")], "1999"),
            ([work("Partita")], "Partita"),
        ] as [([String], String?)])
    func theTitleIsTheOneThatAPersonWouldRead(header: [String], title: String?) throws {
        #expect(try read(header).title == title)
    }

    @Test(arguments: [
        "Unbenannte Partitur", "Partition sans titre", "Partitura sin título", "Naamloze partituur", "Untitled 2",
        "Titre",
        "Партитура без названия", "無題のスコア", "未命名乐谱", "제목 없는 악보", "[Title]",
    ])
    func aPlaceholderIsNoTitle(text: String) throws {
        #expect(try read([work(text), printed(text, 24, as: "title")]).title == nil)
    }

    @Test func aPlaceholderIsNoComposer() throws {
        let field = "<identification><creator type='composer'>Komponist / Arrangeur</creator></identification>"
        #expect(try read([field, printed("Ada Lark", 12, as: "composer")]).composer == "Ada Lark")
    }

    @Test(arguments: [
        ([work("3 Lieder"), movement("Am Hafen")], "Am Hafen"),
        (
            [work("3 Lieder"), movement("Am Hafen"), printed("Drei Gesänge", 24), printed("1. Am Hafen", 16)],
            "Am Hafen"
        ),
        ([work("3 Lieder"), printed("Am Hafen", 24)], "Am Hafen"),
        ([printed("3 Lieder", 24), printed("No. 2 Am Hafen", 14)], "No. 2 Am Hafen"),
        ([work("3 Lieder"), movement("II. Adagio")], "3 Lieder: II. Adagio"),
    ])
    func aSongIsNotNamedForItsCycle(header: [String], title: String) throws {
        let tune = try read(header)
        // Another title that its songs shared would make them one song.
        #expect(tune.title == title && tune.album == "3 Lieder" && tune.otherTitles.isEmpty)
    }
}
