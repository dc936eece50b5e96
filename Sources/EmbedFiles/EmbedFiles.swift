import Foundation
import PackagePlugin

/// Compiles the starter tunebook, word lists, the networks' weights or the web page's files into a target as string literals, so
/// that the program runs with the checkout gone. SwiftPM's own `.embedInCode` takes tens of seconds to compile as much.
@main
struct EmbedFiles: BuildToolPlugin {
    func createBuildCommands(context: PluginContext, target: any Target) throws -> [Command] {
        let (paths, endings): ([String], [String]) =
            switch target.name {
            case "WhistleKit": (["Media/Tunes", "Media/Names"], ["abc", "txt"])
            case "WhistleMelody": (["Media/Networks"], ["weights"])
            default:
                (
                    ["Scripts", "Styles", "Icons"].map { "Sources/WhistleServer/Web/" + $0 },
                    ["css", "js", "svg", "png"]
                )
            }
        let script: URL = context.package.directoryURL.appending(path: "Sources/EmbedFiles/embed.sh")
        let output: URL = context.pluginWorkDirectoryURL.appending(path: "EmbeddedFiles.swift")
        let files: [URL] = try paths.map { context.package.directoryURL.appending(path: $0) }
            .flatMap { try FileManager.default.contentsOfDirectory(at: $0, includingPropertiesForKeys: nil) }
            .filter { endings.contains($0.pathExtension) }.sorted { $0.path < $1.path }
        return [
            .buildCommand(
                displayName: "Embedding \(paths[0])", executable: URL(filePath: "/bin/bash"),
                arguments: ([script, output] + files).map(\.path), inputFiles: [script] + files, outputFiles: [output])
        ]
    }
}
