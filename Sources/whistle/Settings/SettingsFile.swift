import WhistleKit

/// `key = value` lines, with `#` starting a comment. People may edit it by hand, so changes keep the other lines.
/// A variable such as `WHISTLE_SERVER_URL` overrides a line.
struct SettingsFile {
    static var usualPath: LocalPath { UserFolders.settings / "config" }
    private let path: LocalPath
    private let lines: [String]

    private let variables: [String: String]

    init(_ path: LocalPath = SettingsFile.usualPath, variables: [String: String] = wholeEnvironment()) throws {
        self.path = path
        self.variables = variables
        let bytes: [UInt8] = try File.ifPresent(path)?.contents(limit: 1_000_000) ?? []
        lines =
            String(decoding: bytes, as: UTF8.self).withoutByteOrderMark.trimmed.nonEmpty?.lines.map(String.init) ?? []
    }

    func settings(warn: (String) -> Void) throws -> Settings {
        var settings = Settings()
        for (index, line) in lines.enumerated() where !line.trimmed.isEmpty && !line.trimmed.hasPrefix("#") {
            let place: String = "\(path), line \(index + 1)"
            guard let (key, value, _) = SettingsFile.entry(line) else {
                throw Problem(
                    .invalidInput, "\(place): '\(line)' is not a setting.",
                    hint: "Write it as KEY = VALUE, or remove it.")
            }
            do {
                try Setting.named(key).apply(value, to: &settings)
            } catch let problem as Problem {
                // An unknown key may belong to a newer version.
                guard Setting.all.contains(where: { $0.key == key }) else {
                    warn("\(place): \(problem)")
                    continue
                }
                throw Problem(.invalidInput, "\(place): \(problem.message)", advice: problem.advice)
            }
        }
        for setting in Setting.all {
            do { try override(of: setting).map { try setting.apply($0, to: &settings) } } catch let problem as Problem {
                throw Problem(.invalidInput, "\(setting.variable): \(problem.message)", advice: problem.advice)
            }
        }
        return settings
    }

    /// An empty variable is not set, as a compose file leaves it. `WHISTLE_LIBRARY` has a rule of its own, in `Place`.
    func override(of setting: Setting) -> String? {
        setting.key == Setting.library.key ? nil : variables[setting.variable]?.trimmed.nonEmpty
    }

    /// The value as written; nil when it is left at its default.
    func value(of setting: Setting) -> String? {
        override(of: setting) ?? lines.compactMap(SettingsFile.entry).last { $0.key == setting.key }?.value
    }

    /// Nil restores the default.
    static func set(_ setting: Setting, to value: String?, at path: LocalPath) throws {
        try path.parent.createFolder()
        try File(path.parent).whileLocked {
            var lines: [String] = try SettingsFile(path).lines
            let place: Int = lines.firstIndex { entry($0)?.key == setting.key } ?? lines.count
            let comment: Substring = lines.dropFirst(place).first.flatMap(entry)?.comment ?? ""
            lines.removeAll { entry($0)?.key == setting.key }
            if let value {
                let plain: String = "\(setting.key) = \(value) \(comment)".trimmed
                let quoted: String = "\(setting.key) = \"\(value)\" \(comment)".trimmed
                lines.insert(entry(plain)?.value == value ? plain : quoted, at: place)
            }
            try OutputFile(path, overwriting: true).write(mode: 0o600) {
                try $0.write(Array(lines.map { $0 + "\n" }.joined().utf8))
            }
        }
    }

    static func unquoted(_ text: String) -> String? {
        text.count >= 2 && text.first == text.last && (text.first == "\"" || text.first == "'")
            ? String(text.dropFirst().dropLast()) : nil
    }

    private static func entry(_ line: String) -> (key: String, value: String, comment: Substring)? {
        guard let (key, text) = line.splitOnce(at: "=") else { return nil }
        let marks: [String.Index] = text.indices.filter { text[$0] == "#" }
        for end in marks + [text.endIndex] {
            if let value: String = unquoted(text[..<end].trimmed) { return (key.lowercased(), value, text[end...]) }
        }
        // A name or a path may have a # in it, as in "Choir #2". There, only one that stands alone starts a comment.
        func standsAlone(_ mark: String.Index) -> Bool {
            text[..<mark].last?.isWhitespace != false && text[mark...].dropFirst().first?.isWhitespace == true
        }
        var trial = Settings()
        let isValid: Bool = marks.isEmpty || (try? Setting.named(key))?.store(text, &trial) != false
        let end: String.Index = marks.first { !isValid || standsAlone($0) } ?? text.endIndex
        return (key.lowercased(), text[..<end].trimmed, text[end...])
    }
}
