import Glibc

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
