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

@discardableResult package func systemCall<Result: SignedInteger>(
    _ action: @autoclosure () -> String, _ call: () -> Result
) throws -> Result { try systemCall(action(), allowing: [], call) ?? -1 }
