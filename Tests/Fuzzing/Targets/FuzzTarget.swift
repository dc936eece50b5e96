import WhistleKit

/// One of Whistle's own parsers, with what must hold of any input. A crash or a thrown error is a finding.
package struct FuzzTarget: Sendable {
    package let name: String
    /// Inputs that reach deep into it.
    package let seeds: @Sendable () throws -> [[UInt8]]
    package let run: @Sendable ([UInt8]) throws -> Void

    package static let all: [FuzzTarget] = [
        .abc, .midi, .musicXML, .ultraStar, .tunebook, .lyrics, .cue, .playlist, .peaks, .csv, .ranges, .cursors,
        .forms, .sealed,
    ]
}

struct Finding: Error { let broken: String }

func require(_ holds: Bool, _ promise: String) throws {
    if !holds { throw Finding(broken: promise) }
}

/// Nil when the input is refused as a user's mistake. Any other failure is thrown.
func unlessRefused<Value>(_ work: () throws -> Value) throws -> Value? {
    do { return try work() } catch let problem as Problem where ![.system, .busy].contains(problem.code) {
        try require(!problem.message.isEmpty && !problem.hint.isEmpty, "a refusal has a cause and a remedy")
        return nil
    }
}

func bytes(of texts: String...) -> [[UInt8]] { texts.map { Array($0.utf8) } }
