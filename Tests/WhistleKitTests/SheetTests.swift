import Foundation
import TestSupport
import Testing

@testable import WhistleKit

/// Reading a sheet, however it was saved.
@Suite(.bounded)
struct SheetTests {
    let scratch: Scratch
    init() throws { scratch = try Scratch() }

    static let table = [
        ["file", "title", "date", "mood"], ["día 1/a.wav", "Café; \"Noël\", late", "2019-04-23", "calm"],
        ["b.wav", "Two\nlines", "", "€5 | £4"],
    ]

    static func text(_ rows: [[String]] = table, separator: String = ",", end: String = "\n") -> String {
        rows.map { row in
            row.map {
                $0.contains(where: (separator + "\"\n").contains)
                    ? "\"\($0.replacing("\"", with: "\"\"").replacing("\n", with: end))\"" : $0
            }
            .joined(separator: separator) + end
        }.joined()
    }

    func read(_ bytes: some Sequence<UInt8>, columns: [String: String] = [:]) throws -> [[String: String]] {
        try NotesSheet(scratch.write("sheet", Array(bytes)), columns: columns).rows().map {
            $0.cells.merging(["file": $0.file]) { $1 }
        }
    }

    @Test func everyOrdinaryWayOfSavingGivesTheSameRows() throws {
        let clean = try read(Self.text().utf8)
        #expect(clean.map { $0["title"] } == ["Café; \"Noël\", late", "Two\nlines"])
        #expect(clean[1] == ["file": "b.wav", "title": "Two\nlines", "date": "", "fields.mood": "€5 | £4"])
        let rows = Array(Self.table.dropFirst())
        var texts =
            [";", "\t", "|", ":", "~"].map { Self.text(separator: $0) } + ["\r\n", "\r"].map { Self.text(end: $0) }
        texts += [
            "\u{FEFF}" + Self.text(), "sep=;\n" + Self.text(separator: ";"), String(Self.text().dropLast()),
            "File,memos.xlsx,Date,2024,Title,All\n" + Self.text(),
            Self.text().replacing(" ", with: "\u{A0}"),
            "My \"memos\", by file\nFile,made in March\n,,,\n\n" + Self.text() + ",,,\n\n",
            Self.text([[" File Name ", "TITLE", "Date", "Mood"]] + rows), Self.text(Self.table.map { $0.reversed() }),
            Self.text([Self.table[0], rows[0], [], Self.table[0], rows[1]]),
            Self.text().decomposedStringWithCanonicalMapping,
        ]
        for text in texts { #expect(try read(text.utf8) == clean, "\(text)") }
        #expect(try read(#require(Self.text(separator: "\t").data(using: .utf16))) == clean)
    }

    @Test(arguments: [(String.Encoding.windowsCP1252, "windows-1252", 2), (.utf16LittleEndian, "utf-16le", 1)])
    func anUndeclaredEncodingIsRefusedUntilItIsNamed(saved: String.Encoding, name: String, line: Int) async throws {
        var sheet = NotesSheet(try scratch.write("old.csv", Array(#require(Self.text().data(using: saved)))))
        let refusal = await problem { try sheet.rows() }
        #expect(refusal?.message.includes("old.csv' is not UTF-8 text, at line \(line)") == true)
        #expect(refusal?.hint.includes("--encoding windows-1252") == true)
        sheet.encoding = TextEncoding(name: name)
        #expect(try sheet.rows().map { $0.cells["title"] } == ["Café; \"Noël\", late", "Two\nlines"])
    }

    @Test func columnsCanBeMappedEitherWayRoundOrLeftOut() throws {
        let text = "Recording,Song,Title,Cost\na.wav,Air,Take 2,3\n"
        let rows = try read(text.utf8, columns: ["recording": "file", "title": "take", "answer": "SONG", "Cost": ""])
        #expect(rows == [["file": "a.wav", "answer": "Air", "fields.take": "Take 2"]])
    }

    @Test(arguments: [
        ("name,title\na.wav,Air\n", "no column headed file"),
        ("file,title\na.wav,\"Air\nb.wav,Reel\n", "row 2: A quote"),
        ("file,title\n\na.wav,Air, slowly\n", "row 3: 'slowly' is beyond"), ("file,Mood,mood\n", "Columns 2 and 3"),
        ("PK\u{3}\u{4}…", "workbook"), ("", "no column headed file"),
    ])
    func whatCannotBeReadIsExplained(text: String, cause: String) async {
        #expect(await problem { try read(text.utf8) }?.message.includes(cause) == true)
    }

    @Test(arguments: [
        ("2019-04-12", "2019-04-12 12:00"), ("23/04/2019", "2019-04-23 12:00"),
        ("4/23/2019 6:05 PM", "2019-04-23 18:05"),
        ("3.3.2019 00:10:09", "2019-03-03 00:10"), ("Friday, April 12th, 2019", "2019-04-12 12:00"),
        ("12-Apr-2019", "2019-04-12 12:00"),
        ("Sept 2019", "2019-09-01 12:00"), ("23/04/99", "1999-04-23 12:00"),
        ("12 Apr 2019 12:30 am", "2019-04-12 00:30"),
        ("2019年4月2日", "2019-04-02 12:00"),
    ])
    func aDateWithOneMeaningIsRead(text: String, expected: String) {
        #expect(Set(TypedDate.readings(of: text).values.map(\.localText)) == [expected])
    }

    @Test func otherDatesHaveSeveralMeaningsOrNone() {
        for text in ["01/02/2024", "23/04/19", "12-Apr-19"] {
            #expect(Set(TypedDate.readings(of: text).values).count > 1)
        }
        for text in ["43567", "31/02/2019", "spring 2019", "12:30", "4/23", "1/2/3/4", "13:00 pm 1/1/2019"] {
            #expect(TypedDate.readings(of: text).isEmpty, "\(text)")
        }
        #expect(
            TypedDate.period("2020-02").map { [$0.lowerBound.localText, $0.upperBound.localText] } == [
                "2020-02-01 00:00", "2020-02-29 23:59",
            ])
    }

    @Test func aCellNamesOneFileOrIsAmbiguous() {
        let paths: [LocalPath] = [
            "día 1/a.wav", "day 2/a.wav", "day 2/Only.m4a", "top.wav", "x/top.wav", "c/Case.wav", "c/case.wav",
        ]
        let matcher = FileMatcher(paths.map { FoundFile(path: $0, folder: "/home/Memos", relativePath: $0) })
        let expected = [
            "DI\u{301}A 1\\A.WAV": [0], "./day 2/a.wav": [1], "Memos/day 2/a.wav": [1], "C:\\Old\\day 2\\a.wav": [1],
            "a.wav": [0, 1],
            "only": [2], "top.wav": [3], "x/top.wav": [4], "day 3/top.wav": [], "day 3/a.wav": [], "c/case.wav": [6],
            "case.wav": [5, 6], "": [],
        ]
        for (cell, found) in expected { #expect(matcher.files(named: cell) == found, "\(cell)") }
    }

    @Test func anyCellsSurviveBeingWrittenAndReadAndNoneIsAFormula() {
        var chance = Seeded(6)
        for _ in 0..<300 {
            let rows = (0..<3).map { _ in
                (0..<3).map { _ in
                    String(
                        (0..<Int.random(in: 0...5, using: &chance)).compactMap { _ in
                            "a\"',;\n =+-@\t".randomElement(using: &chance)
                        })
                }
            }
            let read = DelimitedText(Array(DelimitedText.csv(rows).unicodeScalars.dropFirst()), separator: ",").rows
            #expect(read.map { $0.map(DelimitedText.unguarded) } == rows)
            #expect(!read.joined().contains { $0.trimmed.first.map("=+-@".contains) ?? false })
        }
    }
}
