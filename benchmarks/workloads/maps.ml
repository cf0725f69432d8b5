(* Tail calls, closures, exceptions, and calls into the C runtime and its collector. *)
module Words = Map.Make (String)

let count words word =
  Words.add word (1 + try Words.find word words with Not_found -> 0) words

let () =
  while Sys.time () < 3. do
    List.init 2000 (fun n -> Printf.sprintf "%d" (n * n mod 999))
    |> List.sort compare |> List.fold_left count Words.empty |> ignore
  done
