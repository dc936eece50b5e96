import TestSupport
import Testing
import WhistleSystem

@testable import WhistleMelody

@Suite(.bounded)
struct UltraStarTests {
    static let chart = """
        #TITLE:Café
        #ARTIST:The Larks
        #MP3:larks.mp3
        #BPM:7,5
        #GAP:1500,0
        : 0 1 0 La
        * 1 2 2  la
        - 3
        : 4 1 -1 la
        E

        """

    /// With a beat lasting a second.
    func notes(_ body: String) throws -> [Note] { try UltraStarChart.read(Array("#BPM:15\n\(body)".utf8)).melody.notes }

    @Test func notesKeepTheirTimesWithinTheRecord() throws {
        let tune = try UltraStarChart.read(Array(Self.chart.utf8))
        #expect(tune.title == "Café" && tune.artist == "The Larks" && tune.mediaFileNames == ["larks.mp3"])
        #expect(
            tune.melody.notes == [
                Note(pitch: 60, start: 1.5, length: 2), Note(pitch: 62, start: 3.5, length: 4),
                Note(pitch: 59, start: 9.5, length: 2),
            ])
    }

    @Test(
        arguments: [
            ("#RELATIVE:Yes\n: 0 1 0 a\n- 2 4\n: 1 1 0 a\n- 3\n: 0 1 0 a", [0, 5, 7]),
            (": 0 1 0 a\nB 2 30\n: 4 1 0 a\n: 6 1 0 a", [0, 3, 4]),
            (": 0 1 0 a\nF 1 1 0 a\nR 2 1 0 a\nG 3 1 0 a\n* 4 1 0 a\n: 5 0 0\nE\nby a friend", [0, 4, 5]),
            ("#GAP:-1000\n: 0 1 0 a\n: 1 1 0 a\n: 3 1 0 a\n: 2 9 0 a", [0, 1, 2]),
            ("#RELATIVE:yes\nP1\n: 0 1 0 a\n- 1 5\n: 0 1 0 a\nP 2\n: 2 1 0 a", [0, 2, 5]),
        ] as [(String, [Float])])
    func timing(body: String, starts: [Float]) throws { #expect(try notes(body).map(\.start) == starts) }

    @Test func aDuetIsOneLineWithoutItsHarmony() throws {
        let first = "P1\n: 0 2 0 a\n: 4 2 2 a\n- 7\n: 20 2 4 a\n"
        let second = "P2\n: 0 2 9 a\n: 2 2 9 a\n: 5 1 9 a\n- 7\n: 10 2 7 a\n"
        #expect(try notes(first + second).map(\.pitch) == [60, 62, 67, 64])
    }

    @Test func pitchesOnMIDIsScaleAreRecognised() throws {
        #expect(try notes(": 0 1 60 a\n: 1 1 69 a\n: 2 1 72 a").map(\.pitch) == [60, 69, 72])
    }

    @Test func aChartReadsTheSameHoweverItWasSaved() throws {
        let text = Self.chart
        let expected = try UltraStarChart.read(Array(text.utf8))
        let versions: [[UInt8]] = [
            ("#ENCODING:CP1252\n" + text).unicodeScalars.map { UInt8($0.value) },
            Array(text.replacing("\n", with: " \r\n\r\n").utf8),
            [0xEF, 0xBB, 0xBF] + text.utf8, [0xFF, 0xFE] + text.utf16.flatMap { littleEndian(Int($0), 2) },
            Array(text.lowercased().utf8), Array(text.replacing(",", with: ".").replacing(" ", with: "\t").utf8),
        ]
        for bytes in versions {
            let tune = try UltraStarChart.read(bytes)
            #expect(UltraStarChart.isChart(bytes) && tune.title?.lowercased() == "café")
            #expect(tune.melody == expected.melody)
        }
    }

    @Test(arguments: ["", "A licence.\n", "#TITLE:Set list\n#BPM:120\n* Bring 3 cables", ": 0 1 0 la"])
    func otherTextIsNoChart(text: String) { #expect(!UltraStarChart.isChart(Array(text.utf8))) }

    @Test(arguments: [
        (": 0 1", "too few numbers"), (": 0 nan 0 a", "not a number"), (": 0 -1 0 a", "negative"),
        (": 0 1 900 a", "too high"), ("#BPM:0", "less than 1"), ("#GAP:soon", "'soon'"), ("la la", "neither"),
        ("#VERSION:2.0.0", "version 2.0.0"), (": 99999999999999999999 1 0 a", "too large"),
    ])
    func aBadLineIsNamed(line: String, cause: String) {
        #expect { try notes(line) } throws: {
            ($0 as? TuneFault).map { $0.line == 2 && $0.reason.includes(cause) } == true
        }
    }

    @Test(arguments: [
        ": 1 -1 0 a", ": 1 1", ": 1 x 0 a", ": 1 1 900 a", ": 1 1 100 a", ": 99999 1 0 a", "Edited by Ada", "B 1 0",
        "#GAP:soon",
    ])
    func oneBadLineIsLeftOutWithAWarning(line: String) throws {
        let tune = try UltraStarChart.read(Array("#BPM:15\n: 0 1 0 a\n\(line)\n- 2\n: 2 1 2 a\n: 3 1 4 a".utf8))
        #expect(tune.melody.notes.map(\.pitch) == [60, 62, 64] && tune.warnings.map(\.line) == [3])
    }

    @Test func aMistypedBeatHidesNoOtherNote() throws {
        #expect(try notes(": 0 1 0 a\n: 100 1 9 a\n- 2\n: 2 1 2 a\n: 3 1 4 a").map(\.pitch) == [60, 62, 64, 69])
    }

    @Test func whatIsPastALimitIsRefused() {
        for (extra, reason) in [
            (": 7200 1 0 a\n: 7201 1 0 a", "It is longer than"), (String(repeating: "\n", count: 2_000_000), "2 MB"),
        ] {
            #expect(fault { try notes(": 0 1 0 a\n: 1 1 0 a\n: 2 1 0 a\n" + extra) }.includes(reason))
        }
    }

    @Test func anyMixOfLinesIsReadOrRefused() {
        var chance = Seeded(1)
        let kinds = [":", ":", ":", "*", "F", "-", "P", "B", "#RELATIVE:yes\n-"]
        for _ in 0..<500 {
            let lines = (0..<12).map { _ in
                let numbers = [-5...60, 1...9, -70...70].map { String(Int.random(in: $0, using: &chance)) }
                return ([kinds[Int.random(in: kinds.indices, using: &chance)]] + numbers).joined(separator: " ")
            }
            guard let notes = try? notes(lines.joined(separator: "\n")) else { continue }
            #expect(throws: Never.self, "\(lines)") { _ = try Melody(validating: notes) }
            #expect(zip(notes, notes.dropFirst()).allSatisfy { $0.end <= $1.start + 0.001 })
        }
    }
}
