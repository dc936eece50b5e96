import Glibc

/// Runs a call that returns -1 on failure, again if a signal interrupted it.
/// Returns nil when it failed with one of the `expected` error numbers.
package func systemCall<Result: SignedInteger>(
    _ action: @autoclosure () -> String, allowing expected: Set<Int32>, _ call: () -> Result
) throws -> Result? {
    while true {
        let result: Result = call()
        if result != -1 { return result }
        let number: Int32 = errno
        if expected.contains(number) { return nil }
        if number != EINTR { throw Problem.system(action(), number) }
    }
}

@discardableResult
package func systemCall<Result: SignedInteger>(_ action: @autoclosure () -> String, _ call: () -> Result) throws
    -> Result
{
    try systemCall(action(), allowing: [], call) ?? -1
}

/// A variable's value, or nil when it is unset or empty.
package func environmentVariable(_ name: String) -> String? {
    getenv(name).map { String(cString: $0) }.flatMap { $0.isEmpty ? nil : $0 }
}

package func wholeEnvironment() -> [String: String] {
    var variables: [String: String] = [:]
    for index in 0... {
        guard let entry: String = environ[index].map({ String(cString: $0) }) else { break }
        variables[String(entry.prefix { $0 != "=" })] = String(entry.drop { $0 != "=" }.dropFirst())
    }
    return variables
}
