//! Calls definitions, and binds their arguments.
//!
//! Nothing can call itself, so the calls of a scene form a finite tree. Binding a call works out
//! all the numbers in its subtree, as an `Instance`. Its regions are not part of that: they are
//! worked out in the caller's frame when the body asks for them, and so they follow the board.

use std::rc::Rc;
use std::sync::Arc;

use super::call_stack::CallFrame;
use super::expr::Regions;
use super::state::Instance;
use super::{Flow, Machine};
use crate::engine::grid::{Cells, NodeId, Task};
use crate::lang::lower::program::{
    Binding, Body, Call, CallId, Definition, Local, Origin, Region, Spanned,
};

/// What it costs to bind a call. It is high enough that the work limit also bounds the memory in
/// instances.
const BIND_WORK: u64 = 400;
/// What it costs to enter a call, and to pass a number or keep a local.
const CALL_WORK: u64 = 60;
const NUMBER_WORK: u64 = 20;

impl<'a> Machine<'a> {
    /// Works out the body of a definition, with the parameters of a call in scope.
    pub fn in_call<T>(
        &mut self,
        id: CallId,
        work: impl FnOnce(&mut Self, &'a Body) -> Flow<T>,
    ) -> Flow<T> {
        let call = &self.program.calls[id as usize];
        let name = self.program.definitions[call.definition as usize].span;
        self.warn_if_outdated(name, call.span)?;
        let bound = match (call.binding, self.calls.current) {
            (Binding::Declared, _) => self.state.bound_calls.get(&id).cloned(),
            (Binding::Local(index), Some(frame)) => {
                Some(self.calls.frames[frame].instance.calls[index as usize].clone())
            }
            (Binding::OnUse | Binding::Local(_), _) => None,
        };
        let instance = match bound {
            Some(instance) => instance,
            None => self.instance(id)?,
        };
        self.in_frame(id, instance, Vec::new(), |this, definition| {
            work(this, &definition.body)
        })
    }

    /// Binds a call where its declaration stands.
    pub(super) fn bind(&mut self, id: CallId) -> Flow {
        let instance = self.instance(id)?;
        self.state.bound_calls.insert(id, instance);
        Ok(())
    }

    fn arguments(&mut self, call: &Call) -> Flow<Rc<Instance>> {
        self.charge(NUMBER_WORK * call.numbers.len() as u64)?;
        let numbers = call
            .numbers
            .iter()
            .map(|&number| self.number(number))
            .collect::<Flow<_>>()?;
        Ok(Rc::new(Instance {
            numbers,
            calls: Vec::new(),
        }))
    }

    fn instance(&mut self, id: CallId) -> Flow<Rc<Instance>> {
        self.charge(BIND_WORK)?;
        let arguments = self.arguments(&self.program.calls[id as usize])?;
        self.in_frame(id, arguments, Vec::new(), |this, definition| {
            let frame = this.calls.frames.len() - 1;
            for local in &definition.locals {
                this.charge(NUMBER_WORK)?;
                match *local {
                    Local::Number(number) => {
                        let value = this.number(number)?;
                        Rc::make_mut(&mut this.calls.frames[frame].instance)
                            .numbers
                            .push(value);
                    }
                    Local::Call(inner) => {
                        let inner = this.instance(inner)?;
                        Rc::make_mut(&mut this.calls.frames[frame].instance)
                            .calls
                            .push(inner);
                    }
                }
            }
            Ok(this.calls.frames[frame].instance.clone())
        })
    }

    fn in_frame<T>(
        &mut self,
        id: CallId,
        instance: Rc<Instance>,
        cells: Vec<Arc<Cells>>,
        work: impl FnOnce(&mut Self, &'a Definition) -> Flow<T>,
    ) -> Flow<T> {
        self.charge(CALL_WORK)?;
        let call = &self.program.calls[id as usize];
        let definition = &self.program.definitions[call.definition as usize];
        let caller = self.calls.current.replace(self.calls.frames.len());
        self.calls.entered += 1;
        self.calls.frames.push(CallFrame {
            id,
            call,
            definition,
            instance,
            cells,
            caller,
            serial: self.calls.entered,
        });
        let result = work(self, definition).map_err(|stop| self.within_call(stop));
        self.calls.frames.pop();
        self.calls.current = caller;
        result
    }

    /// The region that a parameter stands for. Each is added to `out` only once for a call.
    pub(super) fn parameter(&mut self, index: u32, out: &mut Regions) -> Flow<NodeId> {
        let Some(current) = self.calls.current else {
            return Ok(out.nodes.nothing());
        };
        let frame = &self.calls.frames[current];
        let key = (frame.serial, index);
        if let Some(&known) = out.arguments.get(&key) {
            return Ok(known);
        }
        let node = if let Some(cells) = frame.cells.get(index as usize) {
            out.nodes.given(cells.clone())
        } else {
            let argument = &frame.call.regions[index as usize];
            self.calls.current = frame.caller;
            let node = self.node(&argument.node, out);
            self.calls.current = Some(current);
            node?
        };
        out.arguments.insert(key, node);
        Ok(node)
    }

    /// Runs the block of a rule, after working out all of its arguments.
    pub(super) fn run_rule(&mut self, id: CallId) -> Flow {
        let call = &self.program.calls[id as usize];
        let instance = self.arguments(call)?;
        let cells: Vec<Arc<Cells>> = call
            .regions
            .iter()
            .map(|region| self.rule_argument(region))
            .collect::<Flow<_>>()?;
        let bytes: u64 = cells.iter().map(|cells| cells.bytes()).sum();
        self.state.looped_bytes += bytes;
        let ended = self.in_frame(id, instance.clone(), cells, |this, definition| {
            let slots = definition
                .parameters
                .iter()
                .filter_map(|parameter| parameter.slot);
            for (slot, &value) in slots.zip(&instance.numbers) {
                this.state.slots[slot as usize] = value;
            }
            if bytes > 0 {
                this.pay(Task::Sets)?;
            }
            let Body::Rule(rule) = &definition.body else {
                return Ok(());
            };
            this.body(&rule.statements)
        });
        self.state.looped_bytes -= bytes;
        ended
    }

    /// The origin of a piece that the statement `origin` places, through the running rules.
    #[cold]
    pub(super) fn called_origin(&mut self, mut origin: Origin) -> Origin {
        for frame in self.calls.frames.iter().rev() {
            self.owed += NUMBER_WORK;
            origin = self
                .state
                .current
                .origins
                .called(self.program, origin, frame.id);
        }
        origin
    }

    fn rule_argument(&mut self, region: &Spanned<Region>) -> Flow<Arc<Cells>> {
        self.cells(&region.node, region.span).map(Arc::new)
    }
}
