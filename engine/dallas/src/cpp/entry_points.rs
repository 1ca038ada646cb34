//! The functions that a module exports.

use super::{Group, LOOKUPS, count_macro, emit, support};
use crate::{Owner, Program, Reference, Type};

pub(super) fn write(out: &mut String, program: &Program, groups: &[Group]) {
    initialize(out, program);
    emit!(out, "{}", support::FIXED_ENTRY_POINTS);
    create_instance(out, groups);
    trigger_owners(out, groups);
    object_owners(out, groups);
}

fn initialize(out: &mut String, program: &Program) {
    emit!(out, "char STDCALL InitializeDLL(tOSIRISModuleInit *func_list) {{");
    emit!(out, "  osicommon_Initialize(func_list);");
    emit!(out, "  if (func_list->game_checksum != CHECKSUM)\n    return 0;\n");
    emit!(out, "  ClearGlobalActionCtrs();\n  {}", program.reset_call());
    emit!(out, "  dallas::load_messages(func_list->script_identifier);\n");
    for (kind, stem, results, find) in LOOKUPS {
        emit!(out, "  for (int j = 0; j < {}; j++) {{", count_macro(stem));
        emit!(out, "    {results}[j] = {find}((char *){stem}_names[j]);");
        if kind == Type::Trigger {
            emit!(out, "    Trigger_faces[j] = Scrpt_GetTriggerFace(Trigger_indexes[j]);");
            emit!(out, "    Trigger_rooms[j] = Scrpt_GetTriggerRoom(Trigger_indexes[j]);");
        }
        emit!(out, "  }}");
    }
    emit!(out, "  for (int j = 0; j < NUM_MESSAGE_NAMES; j++) {{");
    emit!(out, "    Message_strings[j] = GetMessage(Message_names[j]);\n  }}\n  return 1;\n}}\n");
}

fn create_instance(out: &mut String, groups: &[Group]) {
    emit!(out, "void *STDCALL CreateInstance(int id) {{\n  switch (id) {{");
    for group in groups {
        emit!(out, "  case {}:\n    return new {};", group.id_macro(), group.class());
    }
    emit!(out, "  }}\n  return NULL;\n}}\n");
}

fn trigger_owners(out: &mut String, groups: &[Group]) {
    emit!(out, "int STDCALL GetTriggerScriptID(int trigger_room, int trigger_face) {{");
    for group in groups {
        let (room, face) = match group.owner {
            Owner::Trigger(Reference::Listed(index)) => {
                (format!("Trigger_rooms[{index}]"), format!("Trigger_faces[{index}]"))
            }
            Owner::Trigger(Reference::Raw(number)) => (
                format!("Scrpt_GetTriggerRoom({number})"),
                format!("Scrpt_GetTriggerFace({number})"),
            ),
            _ => continue,
        };
        emit!(out, "  if (trigger_room == {room} && trigger_face == {face})");
        emit!(out, "    return ({});", group.id_macro());
    }
    emit!(out, "  return (-1);\n}}\n");
}

fn object_owners(out: &mut String, groups: &[Group]) {
    let owned = groups.iter().filter_map(|group| match group.owner {
        Owner::Object(Reference::Listed(index)) => {
            Some((group, format!("Object_handles[{index}]")))
        }
        Owner::Object(Reference::Raw(handle)) => Some((group, handle.to_string())),
        _ => None,
    });
    let (ids, handles): (Vec<_>, Vec<_>) = owned.map(|(g, handle)| (g.id_macro(), handle)).unzip();
    emit!(out, "int STDCALL GetCOScriptList(int **list, int **id_list) {{");
    if ids.is_empty() {
        emit!(out, "  static int *cust_handle_list = NULL;\n  static int *cust_id_list = NULL;");
    } else {
        emit!(out, "  static int cust_handle_list[{}];", ids.len());
        emit!(out, "  static int cust_id_list[{}] = {{\n    {}}};", ids.len(), ids.join(",\n    "));
    }
    for (position, handle) in handles.iter().enumerate() {
        emit!(out, "  cust_handle_list[{position}] = {handle};");
    }
    emit!(out, "  *list = cust_handle_list;\n  *id_list = cust_id_list;");
    emit!(out, "  return {};\n}}\n", ids.len());
}
