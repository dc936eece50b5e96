import Foundation
import TestSupport
import WhistleKit

/// The built program, with its library, cache and settings in a folder of one test's own.
struct Sandbox {
    static let program = LocalPath(CommandLine.arguments[0]).parent / "whistle"

    let scratch: Scratch
    var variables: [String: String] = ["PATH": environmentVariable("PATH") ?? "/usr/bin:/bin", "TERM": "xterm"]
    var library: LocalPath { scratch[".local/share/whistle"] }

    init() throws { scratch = try Scratch() }

    struct Output {
        let status: Int32
        let bytes: [UInt8]
        let errors: String

        var text: String { String(decoding: bytes, as: UTF8.self) }

        func records<Record: Decodable>(_ type: Record.Type) throws -> [Record] {
            try text.lines.filter { !$0.isEmpty }.map { try JSON.decode(from: String($0)) }
        }

        /// The first line's JSON, untyped, for checking what other languages would see.
        func object() throws -> [String: Any] {
            let line = (text.isEmpty ? errors : text).lines[0]
            return try JSONSerialization.jsonObject(with: Data(line.utf8)) as? [String: Any] ?? [:]
        }
    }

    /// Starts any command line in the sandbox, with nothing of the tester's environment.
    func start(_ words: [String], files: [Int32: File]) throws -> ChildProcess {
        let settings = variables.merging(["HOME": "\(scratch.root)"]) { own, _ in own }.map { "\($0)=\($1)" }
        return try ChildProcess("/usr/bin/env", ["-i", "-C", "\(scratch.root)"] + settings + words, files: files)
    }

    /// Runs a shell script, in which `whistle` is the program and "$@" the arguments.
    @discardableResult
    func shell(_ script: String, _ arguments: [String] = [], input: [UInt8] = []) async throws -> Output {
        try await offload { _ in
            let files = try (0...3).map { _ in try File.inMemory(name: "stream") }
            try files[0].write(input)
            try files[0].rewind()
            let whole = "set -o pipefail; whistle() { \"$0\" \"$@\"; }; (\(script)); echo -n $? >&3"
            let streams = Dictionary(uniqueKeysWithValues: zip(0..., files)) as [Int32: File]
            try start(["/bin/bash", "-c", whole, "\(Sandbox.program)"] + arguments, files: streams).wait()
            let read = { (index: Int) in try files[index].contents(limit: .max) }
            return try Output(
                status: Int32(String(decoding: read(3), as: UTF8.self)) ?? -1, bytes: read(1),
                errors: String(decoding: read(2), as: UTF8.self))
        }
    }

    @discardableResult
    func run(_ arguments: String..., input: [UInt8] = []) async throws -> Output {
        try await shell("whistle \"$@\"", arguments, input: input)
    }

    /// The JSON lines of a command that must succeed.
    @discardableResult
    func records<Record: Decodable>(_ type: Record.Type, _ arguments: [String]) async throws -> [Record] {
        let output = try await shell("whistle --json \"$@\"", arguments)
        guard output.status == 0 else { throw Problem(.system, "\(arguments) failed: \(output.errors)", hint: "") }
        return try output.records(type)
    }

    /// Uploads a clip as ada, and returns its ID.
    @discardableResult
    func post(_ number: Int = 0, _ options: String...) async throws -> String {
        try scratch.write("\(number).wav", Clip.numbered(number).wav)
        return try await records(Whistle.self, ["upload", "\(number).wav", "--as", "ada"] + options)[0].id.rawValue
    }

    func whistles() async throws -> [Whistle] { try await records(Whistle.self, ["list", "--all", "--as", "ada"]) }

    func fillMemos(_ numbers: Range<Int>, in folder: String = "memos") throws {
        for number in numbers { try scratch.write("\(folder)/\(number).wav", Clip.numbered(number).wav) }
    }

    /// Hides every program but these, so that no test reaches a real sound device.
    mutating func allowOnly(_ programs: String...) throws {
        try scratch["bin"].createFolder()
        for name in programs {
            let path = try requireTool(name)
            symlink(path.cString, scratch["bin/\(name)"].cString)
        }
        variables["PATH"] = "\(scratch["bin"])"
    }
}
