import Glibc

extension File {
    /// Gives what root has just made to the owner of its folder. A service could not otherwise read what a command run
    /// with `sudo` adds to its library.
    package func passToOwner(of folder: LocalPath) throws {
        guard geteuid() == 0 else { return }
        var status: stat = stat()
        try systemCall("examine '\(folder)'") { stat(folder.cString, &status) }
        if status.st_uid == 0 { return }
        // Some file systems have no owners, and some do not believe a remote root.
        _ = try systemCall("set the owner of '\(name)'", allowing: [EPERM, EINVAL, EOPNOTSUPP]) {
            fchown(descriptor, status.st_uid, status.st_gid)
        }
    }
}

extension LocalPath {
    /// Makes one folder, for its owner alone. Returns false if the name is taken.
    @discardableResult
    package func makeFolder() throws -> Bool {
        guard try systemCall("create the folder '\(self)'", allowing: [EEXIST], { mkdir(cString, 0o700) }) != nil else {
            return false
        }
        if geteuid() == 0 { try File(self, flags: O_RDONLY | O_DIRECTORY | O_NOFOLLOW).passToOwner(of: parent) }
        return true
    }

    /// Makes an empty file, unless the name is taken.
    package func makeFile() throws {
        let descriptor: Int32? = try systemCall("create '\(self)'", allowing: [EEXIST]) {
            open(cString, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0o600)
        }
        try descriptor.map { File(owning: $0, name: description) }?.passToOwner(of: parent)
    }
}
