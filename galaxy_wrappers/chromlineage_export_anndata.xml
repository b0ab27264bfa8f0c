<tool id="chromlineage_export_anndata" name="chromlineage export-anndata" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>exports results as one AnnData</description>
    <macros>
        <import>macros.xml</import>
        <import>declared/export_anndata.xml</import>
    </macros>
    <expand macro="requirements" image="chromlineage-export-anndata"/>
    <expand macro="version_command"/>
    <command detect_errors="exit_code"><![CDATA[
@START@
@LINK_INPUTS@
@COMMAND@
    -o out
    ]]></command>
    <inputs>
        <expand macro="--calls"/>
        <expand macro="--levels"/>
        <expand macro="--groups"/>
        <expand macro="--index-sets"/>
        <expand macro="--changes"/>
        <expand macro="--tree"/>
        <section name="advanced" title="Advanced options" expanded="false">
            <expand macro="other_options"/>
        </section>
    </inputs>
    <outputs>
        <expand macro="study.h5ad"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="calls" value="calls.tsv" ftype="tabular"/>
            <param name="groups" value="groups.tsv" ftype="tabular"/>
            <output name="study" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="X,layers/calls,var/group"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Gathers results in one AnnData of cell types by loci, for the Scanpy tools or a notebook.

**What to give it**

The calls, and any of the levels, groups, index sets, changes and tree of the same study.

**How to read the result**

``X`` holds the levels, or without them the calls. The layer ``change`` is 1 where a locus is gained on the branch into
a cell type and -1 where it is lost. The groups are columns of ``var``.
    ]]></help>
    <expand macro="citations"/>
</tool>
