import Testing
import WhistleSystem

/// Finds a program that a test needs. Without it the test is skipped, or under WHISTLE_REQUIRE_TOOLS fails.
@discardableResult
package func requireTool(_ name: String) throws -> LocalPath {
    if let program = ChildProcess.find(name) { return program }
    #if compiler(>=6.3)
        if environmentVariable("WHISTLE_REQUIRE_TOOLS") == nil {
            try Test.cancel("It needs \(name), which is not installed.")
        }
    #endif
    throw Problem(.missingProgram, "\(name) is missing.", hint: "Install it, or unset WHISTLE_REQUIRE_TOOLS.")
}

/// Runs another program, which must succeed, and returns its output.
@discardableResult
package func runTool(_ name: String, _ arguments: [String]) throws -> [UInt8] {
    let output = try File.inMemory(name: "output")
    let errors = try File.inMemory(name: "errors")
    guard try ChildProcess(requireTool(name), arguments, files: [1: output, 2: errors]).wait() else {
        let said = String(decoding: try errors.contents(limit: .max), as: UTF8.self)
        throw Problem(.system, "\(name) failed: \(said)", hint: "Its arguments were \(arguments).")
    }
    return try output.contents(limit: .max)
}

/// Runs SQL in the sqlite3 shell, which waits its turn if a library or a server is using the database.
@discardableResult
package func runSQL(_ script: String, on database: LocalPath) throws -> String {
    String(decoding: try runTool("sqlite3", ["-cmd", ".timeout 9000", "\(database)", script]), as: UTF8.self)
}
