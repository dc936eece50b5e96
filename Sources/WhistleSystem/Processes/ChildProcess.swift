import Glibc

/// Another program, started without a shell. It is killed if it is still running when this value goes.
package final class ChildProcess {
    private let identifier: pid_t
    private var status: Int32?

    /// Set by a process that is itself supervised, so that killing its group takes its children too.
    package static let keepsChildrenInGroup: Locked<Bool> = Locked(false)

    /// `files` says what the child finds on each descriptor; 0, 1 and 2 default to /dev/null.
    /// A `detached` child does not receive the terminal's Ctrl-C. With no `environment`, it has this process's.
    package init(
        _ program: LocalPath, _ arguments: [String], files: [Int32: File], detached: Bool = false,
        environment: [String: String]? = nil
    ) throws {
        let detached: Bool = detached && !ChildProcess.keepsChildrenInGroup.withLock { $0 }
        let nowhere = try File("/dev/null", flags: O_RDWR)
        // Copies with high numbers, so that placing one never overwrites another's source.
        let sources: [Int32: File] = try files.merging([0: nowhere, 1: nowhere, 2: nowhere]) { given, _ in given }
            .mapValues {
                File(owning: try $0.duplicateDescriptor(lowest: max(2, files.keys.max() ?? 0) + 1), name: $0.name)
            }
        var actions: posix_spawn_file_actions_t = posix_spawn_file_actions_t()
        posix_spawn_file_actions_init(&actions)
        defer { posix_spawn_file_actions_destroy(&actions) }
        for (number, file) in sources { posix_spawn_file_actions_adddup2(&actions, file.descriptor, number) }

        var attributes: posix_spawnattr_t = ChildProcess.attributes(detached: detached)
        defer { posix_spawnattr_destroy(&attributes) }
        let words: [UnsafeMutablePointer<CChar>?] = ([program.name] + arguments).map { strdup($0) }
        let variables: [UnsafeMutablePointer<CChar>?] = (environment ?? [:]).map { strdup("\($0)=\($1)") }
        defer { for word in words + variables { free(word) } }

        var identifier: pid_t = 0
        let failure: Int32 = withExtendedLifetime(sources) {
            environment == nil
                ? posix_spawn(&identifier, program.cString, &actions, &attributes, words + [nil], environ)
                : posix_spawn(&identifier, program.cString, &actions, &attributes, words + [nil], variables + [nil])
        }
        guard failure == 0 else { throw Problem.system("start '\(program)'", failure) }
        self.identifier = identifier
    }

    deinit {
        send(SIGKILL)
        wait()
    }

    /// Finds a program as a shell would.
    package static func find(_ name: String) -> LocalPath? {
        let folders: [Substring] = (environmentVariable("PATH") ?? "/usr/local/bin:/usr/bin:/bin").split(separator: ":")
        let candidates: [LocalPath] =
            name.contains("/") ? [LocalPath(name)] : folders.map { LocalPath(String($0)) / name }
        return candidates.first { access($0.cString, X_OK) == 0 && (try? $0.status())?.kind == .regular }
    }

    package var isRunning: Bool {
        reap(options: WNOHANG)
        return status == nil
    }

    /// Waits for the end, and returns whether the program reported success.
    @discardableResult
    package func wait() -> Bool {
        reap(options: 0)
        return status == 0
    }

    /// Asks the program to finish, and kills it if it has not after a few seconds.
    package func stop(with signal: Int32 = SIGTERM) {
        send(signal)
        let deadline: ContinuousClock.Instant = .now + .seconds(3)
        while isRunning, ContinuousClock.now < deadline { usleep(5_000) }
        send(SIGKILL)
        wait()
    }

    package func send(_ signal: Int32) {
        if status == nil { kill(identifier, signal) }
    }

    /// Kills a detached program and whatever it started. Until it is reaped, its number cannot be another's.
    package func killGroup() {
        if status == nil { kill(-identifier, SIGKILL) }
        wait()
    }

    /// Whether a detached program, with whatever it started, is waiting for the processor and has had less than this.
    package func groupIsStarved(ofSeconds seconds: Double) throws -> Bool {
        // A process may end at any moment, and its time then counts in its parent's figures.
        func fields(in folder: LocalPath) -> [Substring] {
            let line: [UInt8] = (try? File(folder / "stat").bytes(at: 0, count: 1000)) ?? []
            return (String(decoding: line, as: UTF8.self).split(separator: ")").last ?? "").split(separator: " ")
        }
        var ticks: Int = 0
        var isWaiting: Bool = false
        for name in try LocalPath("/proc").entries() where Int(name.name) != nil {
            let numbers: [Int] = fields(in: "/proc" / name).map { Int($0) ?? 0 }
            guard numbers.count > 14, numbers[2] == identifier else { continue }
            ticks += numbers[11...14].reduce(0, +)
            let threads: LocalPath = "/proc" / name / "task"
            // Runnable, or stopped. One that sleeps has hung by itself.
            for thread in (try? threads.entries()) ?? [] where ["R", "T"].contains(fields(in: threads / thread).first) {
                isWaiting = true
            }
        }
        return isWaiting && Double(ticks) < seconds * Double(sysconf(Int32(_SC_CLK_TCK)))
    }

    private func reap(options: Int32) {
        while status == nil {
            var raw: Int32 = 0
            let result: pid_t = waitpid(identifier, &raw, options)
            if result == 0 { return }
            if result == identifier { status = raw } else if errno != EINTR { status = -1 }
        }
    }

    /// A child would otherwise inherit the signals that this process ignores and those that Dispatch blocks.
    private static func attributes(detached: Bool) -> posix_spawnattr_t {
        var attributes: posix_spawnattr_t = posix_spawnattr_t()
        var signals: sigset_t = sigset_t()
        posix_spawnattr_init(&attributes)
        sigemptyset(&signals)
        posix_spawnattr_setsigmask(&attributes, &signals)
        sigfillset(&signals)
        posix_spawnattr_setsigdefault(&attributes, &signals)
        let flags: Int32 = POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | (detached ? POSIX_SPAWN_SETPGROUP : 0)
        posix_spawnattr_setflags(&attributes, Int16(flags))
        return attributes
    }
}
