import Foundation
import PackagePlugin

/// Compiles `Media/Tunes` into the program as string literals, so that it runs with the checkout gone.
/// SwiftPM's own `.embedInCode` takes tens of seconds to compile as much.
@main
struct EmbedTunes: BuildToolPlugin {
    func createBuildCommands(context: PluginContext, target: any Target) throws -> [Command] {
        let script: URL = context.package.directoryURL.appending(path: "Plugins/EmbedTunes/embed.sh")
        let output: URL = context.pluginWorkDirectoryURL.appending(path: "StarterFiles.swift")
        let folder: URL = context.package.directoryURL.appending(path: "Media/Tunes")
        let tunes: [URL] = try FileManager.default.contentsOfDirectory(at: folder, includingPropertiesForKeys: nil)
            .filter { $0.pathExtension == "abc" }.sorted { $0.path < $1.path }
        return [
            .buildCommand(
                displayName: "Embedding the starter tunebook", executable: URL(filePath: "/bin/bash"),
                arguments: ([script, output] + tunes).map(\.path), inputFiles: [script] + tunes, outputFiles: [output])
        ]
    }
}
