//! `--help`.

mod common;

use common::Folder;

#[test]
fn every_command_has_an_example_of_itself() {
    let (folder, mut commands, mut seen) = (Folder::new(), vec![String::new()], 0);
    while let Some(command) = commands.pop() {
        let help = folder.run(&command.split_whitespace().chain(["--help"]).collect::<Vec<_>>()).stdout;
        let examples = help.split_once("\nExample").map_or("", |(_, examples)| examples);
        assert!(examples.contains(&format!("webmine{command} ")), "webmine{command}:\n{help}");
        let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
        let names = listed.map_while(|line| line.split_whitespace().next()).filter(|&name| name != "help");
        commands.extend(names.map(|name| format!("{command} {name}")));
        seen += 1;
    }
    assert!(seen > 20, "only {seen} commands were found");
}
